"""The Diagnosis record, and the catalog of general messages in messages.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.models.answer_key import Advice
from grader.models.call_result import CallError
from grader.models.submission import SourceSpan


class Diagnosis(NamedTuple):
    """Why a function failed."""

    advice: Advice
    detail: str = ""  # Sentences about this submission, which follow the advice's summary.
    error: CallError | None = None  # The error to show as evidence.
    is_root_cause: bool = False  # As opposed to a symptom, which a verified patch overrides.
    # A clause that quotes the learner's code and follows "In FUNCTION, ". It replaces the summary.
    finding: str = ""
    highlights: Sequence[SourceSpan] = ()  # The code that the message refers to.
    caption: str = ""  # For `highlights`, if they mark where a value comes from and not a fault.
    # What the tests observed, if `advice` and `finding` are about a fault found in the code.
    symptom: "Diagnosis | None" = None

    def format_message(self, function_name: str) -> str:
        """Return the sentences that a learner reads."""
        if self.finding:
            return f"In {function_name}, {self.finding}. {self.detail}".strip()
        return f"{function_name} {self.advice.summary} {self.detail}".strip()


@cache
def load_catalog() -> dict[str, Advice]:
    """Return the entries of messages.toml and patch_messages.toml by mistake id."""
    return {
        mistake_id: Advice(mistake_id, entry["summary"], tuple(entry["hints"]))
        for mistake_id, entry in _load_entries().items()
    }


def build_diagnosis(mistake_id: str, detail: str = "") -> Diagnosis:
    """Return a Diagnosis with the catalog's advice for `mistake_id`."""
    return Diagnosis(load_catalog()[mistake_id], detail)


def build_finding(
    mistake_id: str, finding: str, highlights: Sequence[SourceSpan] = (), detail: str = ""
) -> Diagnosis:
    """Return what `build_diagnosis` does, with `finding` in place of the advice's summary."""
    return build_diagnosis(mistake_id, detail)._replace(finding=finding, highlights=highlights)


def add_sentence(diagnosis: Diagnosis, sentence: str) -> Diagnosis:
    """Return `diagnosis` with `sentence`, which may be empty, at the end of its detail."""
    return diagnosis._replace(detail=f"{diagnosis.detail} {sentence}".strip())


def apply_array_hints(diagnosis: Diagnosis) -> Diagnosis:
    """Return `diagnosis` with its catalog entry's `array_hints`, if it has some."""
    advice = diagnosis.advice
    array_hints = _load_entries().get(advice.id, {}).get("array_hints")
    if array_hints and advice == load_catalog()[advice.id]:  # A course may redefine an id.
        return diagnosis._replace(advice=replace(advice, hints=tuple(array_hints)))
    return diagnosis


@cache
def _load_entries() -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for file_name in ("messages.toml", "patch_messages.toml"):
        entries |= tomllib.loads(Path(__file__).with_name(file_name).read_text("utf-8"))
    return entries
