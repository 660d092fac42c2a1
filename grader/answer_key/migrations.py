"""Converts answer keys of earlier formats. No other module knows those formats."""

import zlib
from typing import Any

import msgspec

from grader.models.answer_key import DEFAULT_LIMITS, AnswerKey, Check, TestCase
from grader.models.values import Argument, Array, AxesPlaceholder, Formula

_LEGACY_PREFIX = "legacy:"


def migrate_key(fields: dict[str, Any], format_version: int) -> AnswerKey:
    """Return the key for the decoded `fields` of a file in format 1 or 2."""
    if format_version == 1:
        _migrate_format_1(fields)
    for function in fields["functions"] + fields["finales"] + fields.get("ungraded", []):
        for check in function["checks"]:
            check["id"] = check["title"]
            if check.get("patience", 1) > 1:  # A multiple of the default timeout.
                check["timeout_seconds"] = check["patience"] * DEFAULT_LIMITS.cpu_seconds
            # The field was "FUNCTION:TITLE:CHECKSUM".
            check["input_fingerprint"] = _LEGACY_PREFIX + check["recipe"].rpartition(":")[2]
    return msgspec.convert(fields, AnswerKey)


def is_legacy_check(check: Check) -> bool:
    """Return whether `check` was migrated, and so does not mark which cases were generated."""
    return check.input_fingerprint.startswith(_LEGACY_PREFIX)


def compute_legacy_fingerprint(cases: list[TestCase]) -> str:
    """Return the migrated fingerprint of a format-2 check that had `cases` on seed 0.

    Format 2 stored the checksum of the text that is rebuilt here. The names in that text are
    stored data, and must not follow the names of the classes and fields.
    """
    case_texts = [
        f"Case(args={_format_argument(case.args)}, expected=None, sketch=None, "
        f"past={case.exceeded_size})"
        for case in cases
    ]
    return _LEGACY_PREFIX + str(zlib.crc32(f"[{', '.join(case_texts)}]".encode()))


def _format_argument(argument: Argument | list[Any]) -> str:
    """Return the repr that `argument` had in release 0.2.0."""
    match argument:
        case Array(shape, data, is_integer):
            return f"Array(shape={shape!r}, data={data!r}, integer={is_integer})"
        case Formula(source):
            return f"Formula(source={source!r})"
        case AxesPlaceholder():
            return "Canvas()"
        case list():
            return f"[{', '.join(map(_format_argument, argument))}]"
    return repr(argument)


def _migrate_format_1(fields: dict[str, Any]) -> None:
    """Convert the `fields` of a key from format 1 to format 2, in place."""
    for function in fields["functions"] + fields["finales"]:
        function["hints"] = _get_format_1_hints(function["start"])
        for check_or_mistake in function["checks"] + function["mistakes"]:
            if advice := check_or_mistake["advice"]:
                advice["hints"] = _get_format_1_hints(advice)
        for check in function["checks"]:
            check["recipe"] = ""
        if function["driver"]:
            function["script"] = {
                "name": function["name"],
                "source": f"import numpy as np\n{function['driver']}",
                "needs": function["needs"],
            }
    references = fields["references"]
    for name, reference in references.items():
        reference["modules"] = {name: _join_format_1_sources(references, name)}
    fields["title"] = "Exercises"


def _get_format_1_hints(advice: dict[str, Any]) -> list[str]:
    return [advice["question"], advice["idea"], advice["move"]]


def _join_format_1_sources(references: dict[str, Any], name: str) -> str:
    """Return the imports and source of the function `name`, after those of all that it calls."""
    reference = references[name]
    callee_sources = [_join_format_1_sources(references, callee) for callee in reference["calls"]]
    return "\n".join([*callee_sources, reference["imports"], reference["source"]])
