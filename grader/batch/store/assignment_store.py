"""The state of an output directory, and the atomic replacement of its files.

    answer.key               The answer key of the whole course
    .grader/assignment.json  The AssignmentState
    .grader/grader.toml      A copy of the last run's settings
    .grader/work/            The SubmissionStore
    .grader/documents/       The DocumentStore
    .grader/journal.sqlite   The ResultCache, which is also the lock

A run calls `begin_run` before it changes any file, and `commit_run` when every export is written.
Until then the stored grades are those of the last completed run, so a run that is killed or fills
the disk loses nothing, and the next one reports the same changed grades.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec

from grader.answer_key.cache import build_key, generate_secret_seed
from grader.answer_key.serialization import read_key, write_key
from grader.atomic_write import open_atomically, write_atomically
from grader.batch import output_directory
from grader.batch.digests import hash_bytes
from grader.batch.output_directory import (
    KEY_FILE_NAME,
    OVERRIDES_DIRECTORY_NAME,
    OVERRIDES_FILE_NAME,
)
from grader.batch.overrides.typed_files import build_overrides_header
from grader.batch.store import migrations
from grader.batch.store.document_store import DocumentStore, collect_document_ids
from grader.batch.store.json_files import read_versioned_json
from grader.batch.store.result_cache import ResultCache, open_result_cache
from grader.batch.store.state import STATE_FORMAT, AssignmentState
from grader.batch.store.submission_store import SubmissionStore
from grader.config import SETTINGS_FILE_NAME
from grader.course import Course
from grader.errors import UserError
from grader.models.answer_key import AnswerKey, Limits

_STATE_DIRECTORY_NAME = ".grader"
# If one of these exists without an answer key, the directory is not this grader's to overwrite.
_PROTECTED_NAMES = (
    output_directory.RESULTS_FILE_NAME,
    output_directory.REPORT_FILE_NAME,
    output_directory.REVIEW_FILE_NAME,
    output_directory.FEEDBACK_DIRECTORY_NAME,
    output_directory.FEEDBACK_ARCHIVE_NAME,
    output_directory.CODE_DIRECTORY_NAME,
)


class AssignmentStore:
    """A locked output directory. Use `open_store` to get one."""

    def __init__(self, directory: Path, cache: ResultCache) -> None:
        self.directory = directory
        self.cache = cache
        self.settings_path = get_stored_settings_path(directory)
        self._state_directory = directory / _STATE_DIRECTORY_NAME  # It also holds the drafts.
        self._state_path = self._state_directory / "assignment.json"
        self.submissions = SubmissionStore(self._state_directory / "work")
        self.documents = get_document_store(directory)

    @cached_property
    def state(self) -> AssignmentState:
        """The stored state, migrated to the current format."""
        if self._state_path.exists():
            state = read_versioned_json(self._state_path, AssignmentState, STATE_FORMAT)
        else:
            state = migrations.build_initial_state(self.stored_key)
        migrations.migrate_state(
            state,
            self.directory,
            submissions=self.submissions,
            cache_connection=self.cache.connection,
        )
        return state

    @cached_property
    def stored_key(self) -> AnswerKey | None:
        """The answer key as it was before this run, or None in a new directory."""
        return read_key(self.directory / KEY_FILE_NAME) if has_answer_key(self.directory) else None

    def load_current_key(
        self, course: Course, seed: int | None, limits: Limits
    ) -> tuple[AnswerKey, list[str]]:
        """Return the answer key of `course`, and notes for the instructor. Nothing is saved.

        If the kit or the course has changed, the key is rebuilt with the stored key's inputs.
        """
        stored_key = self.stored_key
        if stored_key is None:
            new_seed = generate_secret_seed() if seed is None else seed
            return build_key(new_seed, course, None, limits), []
        if seed not in (None, stored_key.seed):
            raise UserError(
                f"{self.directory} was graded with another seed. Remove --seed, or use a new --out."
            )
        if stored_key.fingerprint == course.compute_fingerprint():
            return stored_key, []
        notes = migrations.get_key_migration_notes(stored_key, KEY_FILE_NAME)
        return build_key(stored_key.seed, course, stored_key, limits), notes

    def save_key(self, key: AnswerKey) -> None:
        if key is not self.stored_key:
            write_key(self.directory / KEY_FILE_NAME, key, self._state_directory)

    def begin_run(self, course_key: AnswerKey) -> None:
        """Save the state, so that no migration reads a replaced file, and then `course_key`."""
        self._save_state()
        migrations.remove_migrated_files(self.directory)
        self.save_key(course_key)

    def commit_run(self, state: AssignmentState, settings_path: Path) -> None:
        """Store `state` and the settings, and remove the submissions that `state` does not use."""
        if settings_path.exists():
            write_atomically(self.settings_path, settings_path.read_bytes())
        self.state = state
        self._save_state()
        self.submissions.remove_all_except({learner.submission_id for learner in state.learners})
        self.documents.remove_all_except(collect_document_ids(state.learners))

    def prepare_override_files(self, key: AnswerKey) -> None:
        """Create overrides/, and overrides.csv with the headings for `key` unless it is filled."""
        (self.directory / OVERRIDES_DIRECTORY_NAME).mkdir(exist_ok=True)
        path = self.directory / OVERRIDES_FILE_NAME
        if not path.exists() or path.read_bytes() == migrations.LEGACY_OVERRIDES_HEADER:
            self.write_file(path.name, f"{build_overrides_header(key)}\r\n".encode())

    def write_file(self, relative_path: str, data: bytes) -> None:
        write_atomically(self.directory / relative_path, data, self._state_directory)

    def open_file(self, relative_path: str) -> AbstractContextManager[BinaryIO]:
        """Open a draft that replaces `relative_path` if the block ends without an exception."""
        return open_atomically(self.directory / relative_path, self._state_directory)

    def write_table(self, name: str, data: bytes) -> list[str]:
        """Replace the CSV export `name`. Return a note if an edited version had to be renamed."""
        path = self.directory / name
        notes = self._rename_if_edited(path, replacement=data)
        digests = [hash_bytes(data)]
        if path.exists():  # The run may end before this version is replaced.
            digests.insert(0, hash_bytes(path.read_bytes()))
        self.state.table_digests[name] = digests
        self._save_state()
        self.write_file(name, data)
        return notes

    def remove_table(self, name: str) -> list[str]:
        """Remove the CSV export `name`. Return a note if an edited version had to be renamed."""
        path = self.directory / name
        notes = self._rename_if_edited(path, replacement=None)
        path.unlink(missing_ok=True)
        return notes

    def _rename_if_edited(self, path: Path, replacement: bytes | None) -> list[str]:
        """Move `path` to an unused name, unless the grader wrote it or it equals `replacement`."""
        if not path.exists():
            return []
        data = path.read_bytes()
        known_digests = self.state.table_digests.get(path.name, [])
        if data == replacement or hash_bytes(data) in known_digests:
            return []
        label = "edited" if known_digests else "previous"
        cause = "had been edited" if known_digests else "may not have been written by the grader"
        candidates = (path.with_stem(f"{path.stem}-{label}-{index}") for index in count(1))
        new_path = path.rename(
            next(candidate for candidate in candidates if not candidate.exists())
        )
        return [
            f"{path.name} {cause}, and is kept as {new_path.name}. Make permanent changes in "
            f"{OVERRIDES_FILE_NAME}."
        ]

    def _save_state(self) -> None:
        write_atomically(self._state_path, msgspec.json.encode(self.state))


@contextmanager
def open_store(directory: Path) -> Iterator[AssignmentStore]:
    """Create the output `directory` if it is missing, and lock it until the block ends."""
    existing_names = [name for name in _PROTECTED_NAMES if (directory / name).exists()]
    if existing_names and not has_answer_key(directory):
        raise UserError(
            f"{directory} has {existing_names[0]} but no {KEY_FILE_NAME}, so grading would "
            "overwrite results that cannot be reproduced. Restore the key, or use a new --out."
        )
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)  # It will hold grades and answers.
    state_directory = directory / _STATE_DIRECTORY_NAME
    state_directory.mkdir(exist_ok=True)
    with open_result_cache(state_directory / "journal.sqlite") as cache:
        for draft_path in state_directory.glob(".*.draft"):  # Left by a run that was killed.
            draft_path.unlink()
        yield AssignmentStore(directory, cache)


def get_document_store(directory: Path) -> DocumentStore:
    """Return the documents of the output `directory`. Reading them needs no lock."""
    return DocumentStore(directory / _STATE_DIRECTORY_NAME / "documents")


def has_answer_key(directory: Path) -> bool:
    return (directory / KEY_FILE_NAME).exists()


def get_stored_settings_path(directory: Path) -> Path:
    """Return the path of the last run's settings in the output `directory`. It may not exist."""
    return directory / _STATE_DIRECTORY_NAME / SETTINGS_FILE_NAME
