"""The contents of assignment.json."""

from msgspec import Struct, field

from grader.batch.gradebook import UploadHistory
from grader.batch.grading_result import GradingResult
from grader.batch.learner import Learner
from grader.batch.learner_summary import LearnerSummary

STATE_FORMAT = 3


class AssignmentState(Struct):
    """The last completed run, and what any run has written for the instructor to upload or edit."""

    format: int = STATE_FORMAT
    platform_name: str = field(default="", name="platform")
    gradebook_column: str = field(default="", name="column")
    key_fingerprint: str = field(default="", name="fingerprint")
    learners: list[Learner] = []
    # By gradebook id.
    upload_histories: dict[str, UploadHistory] = field(default_factory=dict, name="sent")
    environment: dict[str, str] = {}  # The versions of Python and the libraries.
    grades: dict[str, LearnerSummary] = {}  # By learner id.
    # By learner id, the results that cannot be computed again, because no submission is stored.
    retained_results: dict[str, GradingResult] = {}
    # By the file name of a CSV export, the digests of the versions that the grader wrote last.
    table_digests: dict[str, list[str]] = {}
    # False if any of `grades` may have been uploaded without an entry in `upload_histories`.
    has_complete_upload_history: bool = True

    def get_document_ids(self) -> dict[str, set[str]]:
        """Return the ids of each learner's documents, by learner id, if they have been read."""
        return {
            learner.id: {document.id for document in learner.documents}
            for learner in self.learners
            if learner.has_document_history
        }

    def get_code_digests(self) -> dict[str, str]:
        """Return the digest of each learner's code, by learner id."""
        return {learner.id: learner.digests.code for learner in self.learners}
