"""Extracts the fragments that the search may edit: a function, and its helpers."""

import ast

from msgspec.structs import replace

from grader.models.call_result import Definition
from grader.models.submission import SourceSpan, Submission
from grader.repair.fragment import SourceFragment, get_callee_name

MAX_FRAGMENT_COUNT = 6
MAX_METHOD_FRAGMENT_COUNT = 14  # The methods of a class are many, but short.
MAX_FRAGMENT_NODES = 700
# Comments and docstrings count, so this is far above the length of any real function.
MAX_FRAGMENT_CHARACTERS = 100_000


def extract_fragments(definition: Definition, submission: Submission) -> list[SourceFragment]:
    """Return the function's fragment and then those of its helpers, within the size limits.

    The list is empty if the function itself exceeds them.
    """
    function_span = definition.span
    if definition.dedent_error and definition.dedent_error.frames:
        dedented_line = definition.dedent_error.frames[0].first_line
        last_line = max(function_span.last_line, dedented_line)
        function_span = replace(function_span, last_line=last_line)
    max_count = MAX_METHOD_FRAGMENT_COUNT if definition.attribute_names else MAX_FRAGMENT_COUNT
    spans = [function_span, *definition.helper_spans][:max_count]
    fragments = [_parse_fragment(span, submission) for span in spans]
    if fragments[0] is None:
        return []
    return [fragment for fragment in fragments if fragment]


def is_too_long_to_search(definition: Definition, submission: Submission) -> bool:
    return _parse_fragment(definition.span, submission) is None


def _parse_fragment(span: SourceSpan, submission: Submission) -> SourceFragment | None:
    """Return the fragment at `span`, or None if it is empty or exceeds the size limits."""
    text = "\n".join(submission.get_lines(span))
    if not 0 < len(text) <= MAX_FRAGMENT_CHARACTERS:
        return None
    try:
        fragment = SourceFragment(span, text)
    except RecursionError:
        return None
    return fragment if len(fragment.nodes) <= MAX_FRAGMENT_NODES else None


def is_trivial(fragment: SourceFragment) -> bool:
    """Return whether `fragment` computes nothing, as when it returns a constant or an argument.

    Such code is no attempt at the exercise, however small the patch that would make it pass.
    """
    if fragment.tree is None or (fragment.indent and fragment.find_nodes(ast.Attribute)):
        return False
    nodes = fragment.find_nodes(ast.BinOp, ast.AugAssign, ast.Call, ast.Compare, ast.Subscript)
    return all(get_callee_name(node) == "print" for node in nodes)
