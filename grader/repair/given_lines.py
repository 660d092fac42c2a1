"""Keeps the repair search from editing or highlighting the given lines of starter code."""

from collections.abc import Iterable, Iterator, Sequence

from grader.analysis.starter_code import GivenCode
from grader.repair.fragment import Mutation, SourceFragment


def remove_given_line_edits(
    mutations: Iterable[Mutation], fragment: SourceFragment, given_code: GivenCode
) -> Iterator[Mutation]:
    """Yield those `mutations` of `fragment` that do not change, move or delete a given line."""
    if not given_code.starter.definitions:
        yield from mutations
        return
    given_indices = given_code.find_line_indices(fragment.source_bytes.decode())
    given_lines = [fragment.lines[index] for index in sorted(given_indices)]
    for mutation in mutations:
        new_lines = fragment.apply_replacements(mutation.replacements).encode().split(b"\n")
        # Only an insertion may highlight a given line. The feedback omits that highlight.
        required_lines = (
            fragment.lines if mutation.get_line_index() in given_indices else given_lines
        )
        if _is_subsequence(required_lines, new_lines):
            yield mutation


def keeps_given_lines(mutation: Mutation, given_code: GivenCode) -> bool:
    return any(remove_given_line_edits([mutation], mutation.fragment, given_code))


def _is_subsequence(lines: Sequence[bytes], other_lines: Sequence[bytes]) -> bool:
    """Return whether `other_lines` has each of `lines` in order, ignoring what follows a `#`."""
    remaining_lines = map(_remove_comment, other_lines)
    return all(line in remaining_lines for line in map(_remove_comment, lines) if line)


def _remove_comment(line: bytes) -> bytes:
    # After a quotation mark, a `#` may be part of a string.
    code = line.partition(b"#")[0]
    return (line if b'"' in code or b"'" in code else code).rstrip()
