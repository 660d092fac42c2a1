"""Gradescope's export of submissions: numbered directories, and a YAML index of their submitters.

It has no gradebook export, so its learners are matched to another platform's. The autograder that
runs on Gradescope is in `grader.packaging`.
"""

__lazy_modules__ = ["yaml"]

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from grader.batch.learner import Learner
from grader.batch.lms.parsing import match_names
from grader.batch.lms.platform import DownloadEntry, FilesByName, Platform
from grader.errors import UserError

_INDEX_FILE_NAME = "submission_metadata.yml"
_ENTRY_PATTERN = re.compile(r"submission_\d+")
_DOCUMENT_END_PATTERN = re.compile(rb"^\.\.\.\r?$", re.MULTILINE)  # A line of just "...".
_FRACTIONAL_SECONDS_PATTERN = re.compile(r"\.\d+")  # ".123456000" in "21:26:07.123456000 -08:00".

# Bounds on the time and memory that reading an index takes.
_MAX_INDEX_BYTES = 100 * 2**20
_MAX_YAML_EVENTS = 20_000_000
_MAX_YAML_DEPTH = 100
_MAX_YAML_ANCHORS = 100_000
_MAX_SUBMISSIONS = 100_000
_MAX_SUBMITTERS = 100  # Of one submission.
_MAX_TIME_CHARACTERS = 100
_MAX_VALUE_CHARACTERS = 200

_SUBMITTER_FIELD_DEPTH = 4  # Nothing deeper than submission_1/:submitters/0/:name is needed.

# The mapping keys and sequence indices that lead to a YAML value. None stands for a mapping whose
# next key has not been read yet.
type _YamlPath = list[str | int | None]


@dataclass
class _SubmissionMetadata:
    """What the index says about one submission."""

    created_at: str = ""
    # The :name, :sid and :email of each submitter, by index in the list of :submitters.
    submitters: dict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))


class Gradescope(Platform):
    """Identifies a learner by student id or email address. A group has an entry for each member."""

    name = "Gradescope"
    precedence = 50

    index_file_name = _INDEX_FILE_NAME

    def parse_download(self, files_by_name: FilesByName) -> Iterator[DownloadEntry]:
        if _INDEX_FILE_NAME not in files_by_name:
            return
        index_data = files_by_name[_INDEX_FILE_NAME][0].read_bytes(_MAX_INDEX_BYTES)
        try:
            metadata_by_name = _parse_index(index_data)
        except yaml.YAMLError as error:
            raise UserError(
                f"{_INDEX_FILE_NAME} is damaged. Export the submissions again."
            ) from error
        # A submission may have a directory, metadata or both.
        for match in match_names(_ENTRY_PATTERN, files_by_name | metadata_by_name):
            metadata = metadata_by_name.get(match[0], _SubmissionMetadata())
            for submitter in list(metadata.submitters.values()) or [{}]:
                ids = [submitter[key] for key in (":sid", ":email") if submitter.get(key)]
                yield DownloadEntry(
                    match[0],
                    learner_id=ids[0] if ids else match[0],
                    learner_name=submitter.get(":name", ""),
                    submitted_at=_FRACTIONAL_SECONDS_PATTERN.sub("", metadata.created_at),
                    aliases=ids,
                )

    def get_public_ids(self, learner: Learner) -> list[str]:
        """Return the student id and email address. Without them, `learner.id` is a directory."""
        return learner.aliases


def _parse_index(data: bytes) -> dict[str, _SubmissionMetadata]:
    """Return the metadata of each submission in the YAML `data`, by its directory's name.

    Results and histories, which are most of the file, are skipped and take no memory.
    """
    metadata_by_name: dict[str, _SubmissionMetadata] = {}
    for path, value in _iterate_scalars(_DOCUMENT_END_PATTERN.sub(b"", data)):
        name = str(path[0])
        if name not in metadata_by_name:
            if not _ENTRY_PATTERN.fullmatch(name) or len(metadata_by_name) >= _MAX_SUBMISSIONS:
                continue
            metadata_by_name[name] = _SubmissionMetadata()
        match path:
            case [_, ":created_at"]:
                metadata_by_name[name].created_at = value[:_MAX_TIME_CHARACTERS]
            case [_, ":submitters", int(index), ":name" | ":sid" | ":email" as key]:
                if index < _MAX_SUBMITTERS:
                    metadata_by_name[name].submitters[index][key] = value[:_MAX_VALUE_CHARACTERS]
    return metadata_by_name


def _iterate_scalars(data: bytes) -> Iterator[tuple[_YamlPath, str]]:
    """Yield the path and the text of each scalar value, down to _SUBMITTER_FIELD_DEPTH.

    Values stay text, so that the id 0123 does not become the octal number 83. The path is one list
    that is modified in place.
    """
    path: _YamlPath = []
    value_by_anchor: dict[str, str] = {}
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    for event_count, event in enumerate(yaml.parse(data, loader)):
        if event_count > _MAX_YAML_EVENTS or len(path) > _MAX_YAML_DEPTH:
            raise UserError(f"{_INDEX_FILE_NAME} is too large or too deeply nested to read.")
        if isinstance(event, yaml.CollectionStartEvent):
            path.append(None if isinstance(event, yaml.MappingStartEvent) else 0)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            path.pop()
        elif path and isinstance(event, yaml.NodeEvent):
            value = _resolve_scalar(event, value_by_anchor)
            if path[-1] is None:
                path[-1] = value  # It is a key, and its value comes next.
                continue
            if len(path) <= _SUBMITTER_FIELD_DEPTH:
                yield path, value
        # A value has ended, so advance to the next index of a sequence or key of a mapping.
        if path:
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None


def _resolve_scalar(event: yaml.NodeEvent, value_by_anchor: dict[str, str]) -> str:
    """Return the text of a scalar or alias `event`, and record its anchor in `value_by_anchor`."""
    if not isinstance(event, yaml.ScalarEvent):
        return value_by_anchor.get(event.anchor or "", "")
    if event.anchor and len(value_by_anchor) < _MAX_YAML_ANCHORS:
        value_by_anchor[event.anchor] = event.value[:_MAX_VALUE_CHARACTERS]
    return event.value
