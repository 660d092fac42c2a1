"""Submissions that come from no platform: one directory, zip or code file for each learner."""

from grader.batch.lms.git_clones import SCORES_FILE_NAME
from grader.batch.lms.platform import DownloadEntry, Platform
from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile

PLAIN_DIRECTORY = "plain"


class PlainDirectory(Platform):
    """The fallback for a download that no platform recognizes.

    It recognizes nothing itself, since `parse_plain_entry` also reads the files that an instructor
    has added to another platform's download.
    """

    name = PLAIN_DIRECTORY
    index_file_name = SCORES_FILE_NAME


def parse_plain_entry(top_level_name: str, files: list[SubmittedFile]) -> DownloadEntry | None:
    """Return an entry whose learner id is `top_level_name` without its suffix.

    Return None if `files`, which are under that name, cannot be a submission.
    """
    is_directory = len(files[-1].path_parts) > 1
    if is_directory:
        return DownloadEntry(top_level_name, learner_id=top_level_name)
    if files[0].is_zip:
        learner_id = top_level_name[: -len(".zip")]
    elif CODE_FILE_SUFFIX.search(top_level_name) or not files[0].is_regular:
        learner_id = CODE_FILE_SUFFIX.sub("", top_level_name)
    else:
        return None
    return DownloadEntry(top_level_name, learner_id=learner_id, file_name=top_level_name)
