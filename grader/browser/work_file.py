"""Reads a file that the learner loads into the page: a zip archive of their work, or one file."""

import codecs
import re
import tempfile
from pathlib import Path

from grader.browser.page_grader import get_exercise_path
from grader.browser.replies import LoadFileReply
from grader.course import compute_text_checksum
from grader.errors import UserError
from grader.models.answer_key import AnswerKey, Exercise
from grader.models.names import get_top_level_name
from grader.question_text import parse_answers_file
from grader.submission import limits
from grader.submission.archives import clear_archive_cache
from grader.submission.decoding import decode_source
from grader.submission.files import SubmittedFile
from grader.submission.kit_files import exclude_kit_files
from grader.submission.loader import expand_archives
from grader.submission.notebooks import is_notebook

_MAX_UPLOAD_BYTES = 20 * limits.BYTES_PER_MB
_MAX_TEXT_BYTES = limits.BYTES_PER_MB  # A browser stores only about 5 MB for a site.
_MAX_NOTE_COUNT = 8
_ZIP_SIGNATURE = b"PK\x03\x04"
_CODE_NAME_PATTERN = re.compile(r".*\.py\b.*|ex\d[^.]*(\.txt)?", re.IGNORECASE)
_ANSWERS_NAME_PATTERN = re.compile(r"answers.*\.(md|txt)", re.IGNORECASE)
_SOLUTIONS_DIRECTORY_PATTERN = re.compile(r"solutions\b.*", re.IGNORECASE)
_CHECKS_IMPORT_PATTERN = re.compile(r"^from grader\.authoring\b", re.MULTILINE)
_ADVICE = 'Load a file that "Download my work" saved, or the .py file of one exercise.'


def read_work_file(key: AnswerKey, name: str, data: bytes) -> LoadFileReply:
    """Return the code and the written answers in `data`, the content of the file `name`.

    Raise a UserError that gives the cause if it has neither.
    """
    limits.require_size_within_limit(name, len(data), _MAX_UPLOAD_BYTES)
    if not data:
        raise UserError(f"{name} is empty. {_ADVICE}")
    if data.startswith(_ZIP_SIGNATURE) and not name.lower().endswith(".zip"):
        name += ".zip"
    reader = _WorkReader(key)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "upload"
        path.write_bytes(data)
        try:
            reader.read_upload(SubmittedFile((name,), size_bytes=len(data), disk_path=str(path)))
        except limits.SubmissionSizeError as error:
            raise UserError(f"{name} {error}. {_ADVICE}") from error
        finally:
            clear_archive_cache()
    notes = reader.notes[:_MAX_NOTE_COUNT]
    if len(reader.notes) > _MAX_NOTE_COUNT:
        notes.append(f"There are {len(reader.notes) - _MAX_NOTE_COUNT} more problems with files.")
    if not reader.files and not reader.answers:
        causes = notes or [f"{name} has no exercise of this course."]
        raise UserError(" ".join([*causes, _ADVICE]))
    return LoadFileReply(files=reader.files, answers=reader.answers, notes=notes)


class _WorkReader:
    """Collects `files` and `answers`, with `notes` about whatever work it does not load."""

    def __init__(self, key: AnswerKey) -> None:
        self.files: dict[str, str] = {}
        self.answers: dict[str, str] = {}
        self.notes: list[str] = []
        self._key = key
        self._exercises = [each for each in key.required_exercises if each.function_names]
        self._source_name_by_path: dict[str, str] = {}

    def read_upload(self, upload: SubmittedFile) -> None:
        size_counter = limits.SizeCounter()
        files = exclude_kit_files(list(expand_archives([upload], size_counter, self.notes)))
        for file in sorted(files, key=self._rank_file):
            base_name = file.path_parts[-1]
            try:
                if _ANSWERS_NAME_PATTERN.fullmatch(base_name):
                    self._read_answers(file)
                elif _may_be_code(file):
                    size_counter.add_unpacked_bytes(file.size_bytes)
                    self._read_code(file)
            except UserError as error:
                self.notes.append(str(error))

    def _rank_file(self, file: SubmittedFile) -> tuple[bool, bool, bool, int]:
        """Return a sort key under which the likeliest file of each exercise comes first."""
        base_name = file.path_parts[-1]
        exercise = self._find_named_exercise(base_name)
        has_exact_name = exercise is not None and base_name == f"{exercise.name}.py"
        return exercise is None, not _is_in_exercises(file), not has_exact_name, len(file.name)

    def _read_code(self, file: SubmittedFile) -> None:
        text = _read_text(file)
        if self._is_solution_file(file, text):
            raise UserError(
                f"{file.name} is one of the course's solutions or checks, not your work."
            )
        exercise = self._find_named_exercise(file.path_parts[-1]) or self._identify_code(file, text)
        path = get_exercise_path(exercise.name)
        if self.files.setdefault(path, text) != text:
            loaded_name = self._source_name_by_path[path]
            raise UserError(f"{file.name} was not loaded. {loaded_name} was loaded in its place.")
        self._source_name_by_path.setdefault(path, file.name)

    def _read_answers(self, file: SubmittedFile) -> None:
        if _is_in_solutions(file):
            return
        text_by_name = parse_answers_file(_read_text(file))
        if not text_by_name:
            raise UserError(
                f"{file.name} was not loaded, because it has lost its question markers."
            )
        question_names = [question.name for question in self._key.questions]
        for name, text in text_by_name.items():
            if text and name not in question_names:
                self.notes.append(f"{file.name} answers {name}, which is not a question here.")
            elif text and self.answers.setdefault(name, text) != text:
                self.notes.append(
                    f"{file.name} has another answer to {name}, which was not loaded."
                )

    def _is_solution_file(self, file: SubmittedFile, text: str) -> bool:
        if _is_in_solutions(file):
            return True
        if _is_in_exercises(file):  # The learner may have pasted a solution there.
            return False
        checksums = {exercise.solution_checksum for exercise in self._key.exercises}
        is_copy = bool(text.strip()) and compute_text_checksum(text) in checksums
        return is_copy or _CHECKS_IMPORT_PATTERN.search(text) is not None

    def _find_named_exercise(self, base_name: str) -> Exercise | None:
        """Return the exercise whose name is in `base_name`, as in "Copy of NAME (2).py.txt"."""
        matches = [each for each in self._exercises if each.name.lower() in base_name.lower()]
        return max(matches, key=lambda exercise: len(exercise.name), default=None)

    def _identify_code(self, file: SubmittedFile, text: str) -> Exercise:
        """Return the only exercise whose functions `text` defines, or raise UserError."""
        matches = re.findall(r"^(?:def|class) +(\w+)|^(\w+) *=", text, re.MULTILINE)
        defined_names = {name for names in matches for name in names}
        exercises = [
            exercise
            for exercise in self._exercises
            if not defined_names.isdisjoint(map(get_top_level_name, exercise.function_names))
        ]
        if not exercises:
            raise UserError(f"{file.name} was not loaded, because it is not an exercise here.")
        if len(exercises) > 1:
            raise UserError(
                f"{file.name} was not loaded, because it has code of several exercises. Copy each "
                "function into the editor of its exercise."
            )
        return exercises[0]


def _may_be_code(file: SubmittedFile) -> bool:
    """Return whether `file` is named like code. A .txt file counts unless it is in an archive."""
    base_name = file.path_parts[-1]
    is_chosen_text_file = not file.zip_indices and base_name.lower().endswith(".txt")
    has_code_name = _CODE_NAME_PATTERN.fullmatch(base_name) is not None
    return has_code_name or is_chosen_text_file or is_notebook(base_name, b"")


def _is_in_exercises(file: SubmittedFile) -> bool:
    return file.path_parts[-2:-1] == ("exercises",)


def _is_in_solutions(file: SubmittedFile) -> bool:
    """Return whether `file` is under solutions/, unless that is just a workspace's name."""
    is_under = any(map(_SOLUTIONS_DIRECTORY_PATTERN.fullmatch, file.path_parts[:-1]))
    return is_under and not _is_in_exercises(file)


def _read_text(file: SubmittedFile) -> str:
    """Return the text of `file` with LF line endings. Raise UserError unless it is plain text."""
    data = b"" if is_notebook(file.path_parts[-1], b"") else file.read_bytes(_MAX_TEXT_BYTES)
    if is_notebook(file.path_parts[-1], data):
        raise UserError(
            f"{file.name} is a notebook, which this page cannot load. Copy each function into the "
            "editor of its exercise."
        )
    if data.startswith(rb"{\rtf"):
        raise UserError(f"{file.name} is in Rich Text Format. Save it as plain text.")
    # Notepad calls UTF-16 "Unicode". The page saves UTF-8, whatever encoding the code declares.
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except UnicodeDecodeError:
        return decode_source(file.name, data)
