"""Groups the entries of a download by learner, and selects the attempt to grade for each."""

import re
from collections import Counter, defaultdict

from grader.batch.documents.selection import is_document_name, select_document_files
from grader.batch.documents.versions import find_replaced_paths
from grader.batch.learner import Learner, format_learner_label
from grader.batch.lms.platform import DownloadEntry, FilesByName
from grader.escaping import escape_control_characters
from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile

# The file types in which feedback can be written.
_FEEDBACK_SUFFIX_PATTERN = re.compile(r"\.(py|ipynb|zip|html|txt)$", re.IGNORECASE)
_ISO_DATE_PATTERN = re.compile(r"\d{4}-\d\d-\d\d")  # A time that starts so sorts chronologically.
_MAX_LISTED_MISSING_FILES = 5


def build_learners(entries: list[DownloadEntry], files_by_name: FilesByName) -> list[Learner]:
    """Return one Learner for each distinct id and name in `entries`, sorted by those."""
    entries_by_learner = defaultdict(list)
    for entry in entries:
        learner_id = escape_control_characters(entry.learner_id)
        name = escape_control_characters(entry.learner_name)
        entries_by_learner[learner_id, name].append(entry)
    name_count_by_id = Counter(learner_id for learner_id, _ in entries_by_learner)

    learners = []
    for (learner_id, name), learner_entries in sorted(entries_by_learner.items()):
        learner = _build_learner(learner_entries, files_by_name, learner_id=learner_id, name=name)
        if name_count_by_id[learner_id] > 1:
            learner.id = format_learner_label(learner_id, name)
            learner.aliases = [learner_id, *learner.aliases]
            learner.notes.append(f"The id {learner_id} belongs to more than one name.")
        learners.append(learner)
    return learners


def _build_learner(
    entries: list[DownloadEntry], files_by_name: FilesByName, *, learner_id: str, name: str
) -> Learner:
    """Return a Learner with the latest attempt in `entries` that has code, or else the latest."""
    times = sorted({entry.submitted_at for entry in entries})
    # An attempt with only a report or a comment supplements the code before it.
    times_with_code = [
        entry.submitted_at for entry in entries if _get_code_file_names([entry], files_by_name)
    ]
    graded_time = max(times_with_code, default=times[-1])
    graded_entries = [entry for entry in entries if entry.submitted_at == graded_time]
    learner = Learner(
        id=learner_id,
        name=name,
        files=_get_files(graded_entries, files_by_name),
        submitted_at=escape_control_characters(graded_time),
        is_late=any(entry.is_late for entry in graded_entries),
        aliases=graded_entries[0].aliases,
    )
    if feedback_entry := _choose_feedback_entry(graded_entries, files_by_name):
        learner.feedback_path = feedback_entry.feedback_path
        learner.annotated_file = feedback_entry.file_name

    notes = []
    if len(times) > 1:
        learner.attempt = f"{times.index(graded_time) + 1} of {len(times)}"
        missing_file_names = _get_code_file_names(entries, files_by_name)
        missing_file_names -= _get_code_file_names(graded_entries, files_by_name)
        notes += _describe_other_attempts(times, graded_time, missing_file_names)
        files_by_time = {
            time: _get_files(
                [entry for entry in entries if entry.submitted_at == time], files_by_name
            )
            for time in times
        }
        learner.files, document_notes = _merge_attempt_documents(files_by_time, graded_time)
        notes += document_notes
    code_entries = [entry for entry in graded_entries if not is_document_name(entry.file_name)]
    if len(code_entries) > 1 and all(map(_is_named_by_learner_id, code_entries)):
        top_level_names = " and ".join(entry.top_level_name for entry in code_entries)
        notes.append(f"{top_level_names} were graded together.")
    learner.notes = [escape_control_characters(note) for note in notes]
    return learner


def _merge_attempt_documents(
    files_by_time: dict[str, list[SubmittedFile]], graded_time: str
) -> tuple[list[SubmittedFile], list[str]]:
    """Return the graded attempt's files with the latest documents of all attempts, and notes.

    `files_by_time` is in chronological order.
    """
    time_by_document: dict[SubmittedFile, str] = {}
    for time, files in files_by_time.items():
        documents = select_document_files(files)
        replaced_paths = find_replaced_paths(
            (file.name for file in time_by_document), (file.name for file in documents)
        )
        for file in [file for file in time_by_document if file.name in replaced_paths]:
            del time_by_document[file]
        time_by_document |= dict.fromkeys(documents, time)
    graded_documents = set(select_document_files(files_by_time[graded_time]))
    other_files = [file for file in files_by_time[graded_time] if file not in graded_documents]
    notes = [
        f"{file.name} is from the attempt of {time}."
        for file, time in time_by_document.items()
        if time != graded_time
    ]
    return other_files + list(time_by_document), notes[:_MAX_LISTED_MISSING_FILES]


def _describe_other_attempts(
    times: list[str], graded_time: str, missing_file_names: set[str]
) -> list[str]:
    """Return notes on the choice of `graded_time` among the sorted `times` of all attempts."""
    notes = []
    if graded_time != times[-1]:
        notes.append(f"The attempt of {times[-1]} has no code, so an earlier attempt was graded.")
    if missing_file_names:
        listed_names = ", ".join(sorted(missing_file_names)[:_MAX_LISTED_MISSING_FILES])
        notes.append(f"The latest attempt was graded. Only earlier ones have {listed_names}.")
    if not all(_ISO_DATE_PATTERN.match(time) for time in times):
        notes.append(f"The dates of the attempts could not be parsed. Graded: {graded_time}.")
    return notes


def _choose_feedback_entry(
    entries: list[DownloadEntry], files_by_name: FilesByName
) -> DownloadEntry | None:
    """Return the entry to attach feedback to, or None if none of `entries` can take any."""

    def rank_entry(entry: DownloadEntry) -> tuple[bool, bool, int]:
        has_code = bool(_get_code_file_names([entry], files_by_name))
        is_newest_version = ".old-" not in entry.file_name
        size_bytes = files_by_name[entry.top_level_name][0].size_bytes
        return has_code, is_newest_version, size_bytes

    candidates = [
        entry for entry in entries if _FEEDBACK_SUFFIX_PATTERN.search(entry.feedback_path)
    ]
    return max(candidates, key=rank_entry, default=None)


def _is_named_by_learner_id(entry: DownloadEntry) -> bool:
    """Return whether `entry` is a plain one, such as "ana" or "ana.py" for the learner "ana"."""
    name = entry.top_level_name
    return name == entry.learner_id or name.startswith(f"{entry.learner_id}.")


def _get_files(entries: list[DownloadEntry], files_by_name: FilesByName) -> list[SubmittedFile]:
    """Return the files of `entries`, with the paths that the learner gave them."""
    return [
        file._replace(path_parts=file.path_parts[1:] or (entry.file_name or entry.top_level_name,))
        for entry in entries
        for file in files_by_name.get(entry.top_level_name, [])
    ]


def _get_code_file_names(entries: list[DownloadEntry], files_by_name: FilesByName) -> set[str]:
    """Return the base names of the scripts, notebooks and zips in `entries`."""
    return {
        file.path_parts[-1]
        for file in _get_files(entries, files_by_name)
        if file.is_zip or CODE_FILE_SUFFIX.search(file.name)
    }
