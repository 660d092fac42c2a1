"""Registers and discovers the repair operators. See `grader.repair.operators` to add one."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from grader.repair import operators
from grader.repair.context import RepairContext
from grader.repair.edits import Edit
from grader.repair.fragment import Mutation, SourceFragment

OperatorFunction = Callable[[Any, SourceFragment, RepairContext], Iterable[Edit]]
Selector = Callable[[SourceFragment, RepairContext], Sequence[Any]]

COST_PER_EDIT = None  # The registered cost of an operator that gives each edit its own.


class Operator(NamedTuple):
    """An operator function, with the arguments of its `register_operator` decorator."""

    function: OperatorFunction
    node_types: tuple[type, ...]
    selector: Selector | None
    mistake_id: str
    cost: float | None

    def generate_mutations(
        self, fragment: SourceFragment, context: RepairContext
    ) -> Iterator[Mutation]:
        """Yield a mutation for each edit that the operator's function makes of each target."""
        if self.selector:
            targets = self.selector(fragment, context)
        else:
            targets = fragment.find_nodes(*self.node_types)
        for target in targets:
            for edit in self.function(target, fragment, context):
                cost = self.cost if edit.cost is None else edit.cost
                if cost is None:
                    raise ValueError(f"{self.function.__name__} yielded an edit with cost=None")
                yield Mutation(
                    cost=cost,
                    mistake_id=self.mistake_id,
                    fragment=fragment,
                    highlight=edit.highlight,
                    replacements=edit.replacements,
                    equivalence_key=edit.equivalence_key,
                    finding=edit.finding,
                )


_operators_by_name: dict[str, Operator] = {}


def register_operator[Function: OperatorFunction](
    *node_types: type, selector: Selector | None = None, mistake_id: str, cost: float | None
) -> Callable[[Function], Function]:
    """Return a decorator that registers a repair operator under its function's name.

    The operator is called on every node of `node_types`, or else on every target that `selector`
    returns. `mistake_id` is the id of its message in patch_messages.toml. `cost` applies to
    each of its edits, unless it is COST_PER_EDIT.
    """

    def register_function(function: Function) -> Function:
        name = function.__name__
        if name in _operators_by_name:
            raise ValueError(f"a repair operator named {name!r} is already registered")
        _operators_by_name[name] = Operator(
            function=function,
            node_types=node_types,
            selector=selector,
            mistake_id=mistake_id,
            cost=cost,
        )
        return function

    return register_function


@cache
def load_operators() -> dict[str, Operator]:
    """Import every module in operators/, and return the operators in the order of their names."""
    for module in pkgutil.iter_modules(operators.__path__):
        importlib.import_module(f"{operators.__name__}.{module.name}")
    return dict(sorted(_operators_by_name.items()))
