"""Repairs a method that is valid by itself, but is indented differently from the others.

A patch of a method is compiled apart from its class, so this needs no edit of the text.
"""

from collections.abc import Sequence

from grader.models.call_result import Definition
from grader.repair.fragment import SourceFragment
from grader.repair.patch import Fault, Patch
from grader.repair.screening import PatchRunner
from grader.repair.variant import Variant


def is_misaligned_method(definition: Definition, fragment: SourceFragment) -> bool:
    error = definition.load_error
    is_indentation_error = error is not None and error.name in ("IndentationError", "TabError")
    return is_indentation_error and bool(fragment.indent) and fragment.tree is not None


def align_method(runner: PatchRunner, fragments: Sequence[SourceFragment]) -> Patch | None:
    """Return a patch if the misaligned method, the first of `fragments`, has no other fault."""
    statement_patches = Variant(fragments).build_statement_patches()
    if not runner.run_tests(statement_patches).passed:
        return None
    highlight = fragments[0].get_source_span((0, len(fragments[0].lines[0])))
    finding = "the def line is indented differently from those of the other methods"
    return Patch(
        faults=[Fault("misaligned-method", finding, [highlight])],
        edit_count=1,
        is_genuine_attempt=True,
        statement_patches=tuple(statement_patches),
    )
