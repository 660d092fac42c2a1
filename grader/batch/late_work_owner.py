"""Decides whether the path given with --add holds several learners' files, or one learner's.

`regrade_policy` merges the result with the learners on record.
"""

import re
from pathlib import Path, PurePosixPath

from grader.batch.documents.selection import is_document_name, select_document_files
from grader.batch.download import Download, NoSubmissionsError, read_download, read_one_learner
from grader.batch.lms.plain_directory import PLAIN_DIRECTORY
from grader.batch.store.assignment_store import has_answer_key, open_store
from grader.batch.tables import normalize_id
from grader.errors import UserError
from grader.models.submission import CODE_FILE_SUFFIX

_MAX_SAMPLED_LEARNER_COUNT = 50
_MIN_MENTIONED_ID_LENGTH = 3
_GENERIC_NAME = re.compile(
    r"(answers?|assignment|code|exercises?|helpers?|homework|hw|lab|main|notebook|solutions?"
    r"|submission|untitled|workbook)[\W\d_]*"
)


def read_late_work(path: Path, output_directory: Path) -> Download:
    """Return the download at `path`, or if it is named for a recorded learner, all of it as theirs.

    Raise UserError if `path` looks like the submission of one learner who cannot be identified.
    """
    recorded_ids = {normalize_id(id): id for id in _read_recorded_ids(output_directory)}
    name = path.resolve().name if path.is_dir() else path.stem
    owner_id = recorded_ids.get(normalize_id(name))
    try:
        download = read_download(path, output_directory, list(recorded_ids.values()))
    except NoSubmissionsError:
        if owner_id is None:
            raise
        download = read_one_learner(path, output_directory, owner_id)
        if select_document_files(download.learners[0].files):
            return download
        raise
    if download.platform != PLAIN_DIRECTORY:
        return download
    download_ids = {normalize_id(learner.id) for learner in download.learners}
    recorded_download_ids = download_ids & recorded_ids.keys()
    # In bao/, the document bao.pdf does not make hw.py another learner's.
    has_own_document = any(
        learner.id == owner_id and is_document_name(file.name)
        for learner in download.learners
        for file in learner.files
    )
    if recorded_download_ids and not (has_own_document and len(recorded_download_ids) == 1):
        return download
    if owner_id:
        return read_one_learner(path, output_directory, owner_id)

    # A name that recorded learners gave to their files, such as hw.py, is not a learner's id.
    has_common_file_name = not download_ids.isdisjoint(_read_recorded_file_stems(output_directory))
    has_generic_name = any(map(_GENERIC_NAME.fullmatch, download_ids))
    mentions_learner = path.is_dir() and any(
        len(part) >= _MIN_MENTIONED_ID_LENGTH and normalize_id(part) in recorded_ids
        for part in re.split(r"[\W_]+", name)
    )
    if (
        download.is_one_learners_work
        or has_common_file_name
        or has_generic_name
        or mentions_learner
    ):
        raise UserError(
            f"{path} looks like one learner's submission, but no graded learner has the id "
            f"{name!r}. Nothing was changed. Rename it to the learner's id. For a new learner, "
            "put it in a directory named with their id, and add the parent directory."
        )
    return download


def _read_recorded_ids(output_directory: Path) -> list[str]:
    if not has_answer_key(output_directory):
        return []
    with open_store(output_directory) as store:
        return [learner.id for learner in store.state.learners] or list(store.state.grades)


def _read_recorded_file_stems(output_directory: Path) -> set[str]:
    """Return the normalized stems of the files that a sample of the recorded learners submitted."""
    if not has_answer_key(output_directory):
        return set()
    with open_store(output_directory) as store:
        return {
            normalize_id(CODE_FILE_SUFFIX.sub("", PurePosixPath(source.path).name))
            for learner in store.state.learners[:_MAX_SAMPLED_LEARNER_COUNT]
            for source in store.submissions.read_submission(learner.submission_id).sources
        }
