"""A learner of a class, with the id of their submission."""

from msgspec import Struct, field

from grader.batch.digests import SubmissionDigests
from grader.batch.documents.reference import DocumentReference
from grader.submission.files import SubmittedFile


class Learner(Struct):
    """A learner as the download describes them. The assignment state stores these."""

    id: str
    name: str
    files: list[SubmittedFile]  # Emptied when they have been read and `submission_id` is set.
    submitted_at: str = field(default="", name="submitted")
    is_late: bool = field(default=False, name="late")
    attempt: str = ""  # Such as "2 of 3". Empty if there was only one.
    aliases: list[str] = field(default_factory=list)  # Other ids that a gradebook may have.
    notes: list[str] = field(default_factory=list)
    # The path of their entry in feedback.zip. Empty if the platform takes none.
    feedback_path: str = field(default="", name="reply")
    # The submitted file that the platform shows the feedback in place of, if any.
    annotated_file: str = field(default="", name="replied_to")
    # The hash under which the submission is stored. Empty if none is stored.
    submission_id: str = field(default="", name="work")
    digests: SubmissionDigests = field(default_factory=SubmissionDigests)
    download_digest: str = ""  # Of the path that the submission was read from.
    # The digests of the submissions that --add replaced.
    superseded_digests: list[str] = field(default_factory=list, name="superseded")
    # They came with --add, so the class's download need not have them.
    is_added: bool = field(default=False, name="added")
    # They submitted nothing, but overrides.csv gives them a grade.
    is_absent: bool = field(default=False, name="absent")
    section: str = ""  # Of the class, from a gradebook or an override file.
    documents: list[DocumentReference] = []  # The written work that counts.
    superseded_document_ids: list[str] = []  # Of the documents that --add replaced.
    # False until their part of the class's download is read by a release that reads documents.
    has_document_history: bool = False

    @property
    def document_notes(self) -> list[str]:
        """What could not be read of their written work."""
        return [document.note for document in self.documents if document.note]

    def has_superseded(self, other: Learner) -> bool:
        """Return whether --add has replaced the submission of `other` with this learner's."""
        if not self.superseded_digests or other.digests.version == self.digests.version:
            return False
        # A submission with no readable code never replaces an added one.
        return other.digests.is_empty or any(
            digest in self.superseded_digests
            for digest in (other.digests.version, other.digests.code, other.digests.legacy)
        )


def format_learner_label(id: str, name: str) -> str:
    return f"{id} ({name})" if name else id
