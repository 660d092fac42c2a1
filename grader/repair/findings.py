"""Formats what a repair operator says about the fault that its edit undoes."""

import ast
import re

from grader.repair.fragment import ByteRange, Finding, SourceFragment, Subject
from grader.repair.provenance import find_original_range, get_original_fragment

MAX_QUOTED_CHARACTERS = 60
_HEADER_END = re.compile(rb":\s*(?:#[^\n]*\n\s*)*\Z")  # The colon, and any comments after it.


def format_finding(finding: Finding, fragment: SourceFragment) -> str:
    """Return the text of `finding`, with each subject quoted as the learner wrote it."""
    return finding.template.format(
        *(quote_code(_get_subject_text(subject, fragment)) for subject in finding.subjects)
    )


def quote_code(code: str) -> str:
    """Return `code` in backticks, on one line, and shortened to MAX_QUOTED_CHARACTERS."""
    code = " ".join(code.split())
    if len(code) > MAX_QUOTED_CHARACTERS:
        code = f"{code[: MAX_QUOTED_CHARACTERS - len(' ...')].rstrip()} ..."
    return f"`{code}`"


def list_subject_ranges(finding: Finding, fragment: SourceFragment) -> list[ByteRange]:
    """Return the range of each piece of code that `finding` quotes, other than a bare name."""
    return [_get_range(each, fragment) for each in finding.subjects if not isinstance(each, str)]


def _get_subject_text(subject: Subject, fragment: SourceFragment) -> str:
    """Return the learner's own text for `subject`. What an earlier edit wrote must stay hidden."""
    if isinstance(subject, str):
        return subject
    byte_range = find_original_range(fragment, _get_range(subject, fragment))
    assert byte_range  # `Variant.can_extend` has checked it.
    return get_original_fragment(fragment).source_bytes[slice(*byte_range)].decode(errors="ignore")


def _get_range(node: ast.AST | ByteRange, fragment: SourceFragment) -> ByteRange:
    """Return the range of `node`, without its body if it is a compound statement."""
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.comprehension):
        return fragment.get_byte_range(node.target)[0], fragment.get_byte_range(node.iter)[1]
    start, end = fragment.get_byte_range(node)
    body = getattr(node, "body", None)
    if isinstance(body, list):
        header = fragment.source_bytes[start : fragment.get_byte_range(body[0])[0]]
        end = start + len(_HEADER_END.sub(b"", header))
    return start, end
