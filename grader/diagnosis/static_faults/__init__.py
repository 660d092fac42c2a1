"""Finds the faults that a function's syntax tree proves, without running it or knowing its task.

To add one, write a finder that yields a StaticFault, add it to _FINDERS, and add its mistake id to
messages.toml. A finder must yield nothing for the correct answers in tests/answers/.
"""

from collections.abc import Callable, Collection, Iterator

from grader.diagnosis.data_flow import uses_reflection
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.static_faults import aliases, loops, statements, variables
from grader.diagnosis.static_faults.fault import StaticFault

__all__ = ["StaticFault", "find_static_faults"]

# Those that most surely explain a wrong result come first.
_FINDERS: list[Callable[[ParsedFunction], Iterator[StaticFault]]] = [
    statements.find_used_none_results,
    statements.find_discarded_results,
    statements.find_constant_or_operands,
    loops.find_single_iteration_loops,
    loops.find_resets_in_loops,
    loops.find_modified_iterables,
    loops.find_constant_loop_conditions,
    aliases.find_repeated_rows,
    aliases.find_appended_aliases,
    aliases.find_modified_aliases,
    statements.find_unreachable_statements,
]


def find_static_faults(
    function: ParsedFunction, required_parameter_indices: Collection[int] = ()
) -> list[StaticFault]:
    """Return the faults in `function`, the most significant first.

    An unused parameter is a fault only if it is in `required_parameter_indices`.
    """
    if uses_reflection(function):
        return []
    return [
        *(fault for find_faults in _FINDERS for fault in find_faults(function)),
        *variables.find_unused_parameters(function, required_parameter_indices),
        *variables.find_unused_loop_variables(function),
        *variables.find_unused_variables(function),
    ]
