"""What a repair operator knows about a fragment besides its syntax tree."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.comparison.strict_types import TypeMismatch
from grader.models.result_encoding import encode_result
from grader.models.result_types import ResultType
from grader.models.values import Array, ExactValue, MixedCollection, Value
from grader.repair.fragment import SourceFragment, find_names, get_callee_name

SEQUENCE_TYPES = ("list", "tuple", "str")
COLLECTION_TYPES = (*SEQUENCE_TYPES, "dict", "set")

_SIZE_EXPRESSION = re.compile(r"(float\()?(len\(|[\w.]+\.(shape|size))")
_EXPECTED_TYPE_BY_NAME = {
    "NoneType": "None",
    "bool": "bool",
    "str": "str",
    "int": "number",
    "float": "number",
    "dict": "dict",
    "set": "set",
}
_USUAL_CONSTANTS: dict[str, object] = {
    "None": None, "False": False, "True": True, "0": 0, "1": 1, "-1": -1, "0.0": 0.0,
    '""': "", '"0"': "0", "[]": [], "[], []": ([], []), "{}": {}, "set()": set(),
}  # fmt: skip
_TYPE_BY_NODE_TYPE: dict[type, str] = {
    ast.List: "list",
    ast.ListComp: "list",
    ast.Tuple: "tuple",
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.Set: "set",
    ast.JoinedStr: "str",
    ast.Compare: "bool",
}
_TYPE_BY_CALLEE = {
    callee: type_name
    for type_name, callees in {
        "int": "int len ord count index find",
        "str": "str chr join lower upper strip replace",
        "list": "list sorted split",
        "tuple": "tuple",
        "set": "set",
        "dict": "dict",
    }.items()
    for callee in callees.split()
}


class Variables:
    """The parameters and local variables of a fragment, classified by how the code uses them."""

    def __init__(self, fragment: SourceFragment) -> None:
        self._fragment = fragment
        name_nodes = fragment.find_nodes(ast.Name)
        loads = [node for node in name_nodes if isinstance(node.ctx, ast.Load)]
        stores = [node for node in name_nodes if isinstance(node.ctx, ast.Store)]
        self.parameters: list[str] = [node.arg for node in fragment.find_nodes(ast.arg)]
        self.load_counts: Counter[str] = Counter(node.id for node in loads)
        self.store_counts: Counter[str] = Counter(node.id for node in stores)
        # Every variable: the parameters, and then the others in order of first assignment.
        self.names = list(dict.fromkeys([*self.parameters, *self.store_counts]))
        # The first assignment target of each variable that is not a parameter.
        self.first_stores: dict[str, ast.Name] = {
            node.id: node for node in reversed(stores) if node.id not in self.parameters
        }

    @cached_property
    def value_names(self) -> list[str]:
        """The variables that may hold a number or an array, and not a function or plot axes."""
        non_value_names = {
            self._fragment.get_text(call.func).partition(".")[0]
            for call in self._fragment.find_nodes(ast.Call)
            if isinstance(call.func, ast.Name) or get_callee_name(call) in ("plot", "scatter")
        }
        return [name for name in self.names if name not in non_value_names and name != "_"]

    @cached_property
    def list_names(self) -> set[str]:
        """The variables that are assigned a list literal."""
        return {
            name
            for assignment in self._fragment.find_nodes(ast.Assign)
            if isinstance(assignment.value, ast.List)
            for name in find_names(assignment, ast.Store)
        }

    @cached_property
    def size_names(self) -> set[str]:
        """The variables that are assigned `len(x)`, `x.shape` or `x.size`."""
        return {
            name
            for assignment in self._fragment.find_nodes(ast.Assign)
            if _SIZE_EXPRESSION.match(self._fragment.get_text(assignment.value))
            for name in find_names(assignment, ast.Store)
        }

    @cached_property
    def integer_names(self) -> set[str]:
        """The variables that are used as an index, a counter or a size."""
        fragment = self._fragment
        containers = [argument for call in fragment.find_calls("len") for argument in call.args]
        containers += [node.value for node in fragment.find_nodes(ast.Attribute, ast.Subscript)]
        names = {
            node.id
            for expression in _find_integer_expressions(fragment)
            for node in ast.walk(expression)
            if isinstance(node, ast.Name)
        }
        names -= {fragment.get_text(container) for container in containers}
        return names.intersection(self.names) | self.size_names

    @cached_property
    def loop_index_names(self) -> list[str]:
        """The `integer_names` that are the variable of a `for` loop or a comprehension."""
        return [
            loop.target.id
            for loop in self._fragment.find_nodes(ast.For, ast.comprehension)
            if isinstance(loop.target, ast.Name) and loop.target.id in self.integer_names
        ]

    @cached_property
    def related_pairs(self) -> set[frozenset[str]]:
        """The pairs of names of which one is assigned from the other, or together with it."""
        return {
            frozenset((target_name, other_name))
            for assignment in self._fragment.find_nodes(ast.Assign)
            for target_name in find_names(assignment, ast.Store)
            for other_name in find_names(assignment.value) | find_names(assignment, ast.Store)
        }

    def is_integer_variable(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id in self.integer_names


@dataclass(frozen=True, eq=False, kw_only=True)  # Hashed by identity, to serve as a cache key.
class RepairContext:
    """The variables of one fragment, and facts about the exercise and the failed call."""

    variables: Variables
    # The learner's other functions and constants, which the code may have been meant to use.
    global_names: Sequence[str] = ()
    function_name: str = ""  # The graded function. The fragment may be one of its helpers.
    # For each parameter of the exercise's stub, the source of its default value, or None.
    default_sources: Sequence[str | None] = ()
    stub_numbers: Sequence[float] = ()  # The numbers that the exercise's stub mentions.
    error_name: str = ""  # Empty if the failed call returned.
    error_message: str = ""
    # The lines of the error's innermost frames, as indices into the fragment's `lines`.
    error_line_indices: Sequence[int] = ()
    parameter_names: Sequence[str] = ()  # Those of the exercise's stub.
    uses_arrays: bool = True  # An argument is a NumPy array, or the code mentions NumPy.
    expected: Value = None  # What the failed call should have returned.
    # Takes the place of `expected` if a validator judges the result.
    validated_type: ResultType | None = None
    type_mismatch: TypeMismatch | None = None  # Of the failed call, under `strict_types`.
    # These two are as in CallProfile, for the failed call.
    variable_types: Mapping[str, str] = field(default_factory=dict)
    argument_sizes: Mapping[str, int] = field(default_factory=dict)
    is_method: bool = False
    # Each `name` of a `self.name` that the class's code, the instance or the scenario has.
    attribute_names: Sequence[str] = ()

    def is_named_in_error(self, name: str) -> bool:
        """Return whether the error message quotes `name`, as that of a NameError does."""
        return f"'{name}'" in self.error_message

    def is_on_error_line(self, node: Any) -> bool:
        return node.lineno - 1 in self.error_line_indices

    def list_names_of_type(self, *type_names: str) -> list[str]:
        """Return the variables whose last value in the failed call had one of `type_names`."""
        return [
            name for name in self.variables.names if self.variable_types.get(name) in type_names
        ]

    @cached_property
    def expected_type(self) -> str:
        """One of "None", "bool", "str", "number", "sequence", "dict" and "set"."""
        if self.validated_type:
            return _EXPECTED_TYPE_BY_NAME.get(self.validated_type.name, "sequence")
        match self.expected:
            case ExactValue(value):
                return type(value).__name__
            case Array(shape=()):
                return "number"
            case MixedCollection("dict" | "set" as kind):
                return kind
        return "None" if self.expected is None else "sequence"

    @cached_property
    def expected_constants(self) -> list[str]:
        """The source of each of the usual constants that the failed call should have returned."""
        return [source for source, value in _USUAL_CONSTANTS.items() if self._may_expect(value)]

    def _may_expect(self, constant: object) -> bool:
        if self.validated_type:
            return type(constant).__name__ == self.validated_type.name
        return encode_result(constant) == self.expected

    def infer_type(self, node: ast.AST) -> str:
        """Return the class name of the value of `node`, or "" if it is not evident."""
        match node:
            case ast.Name(name):
                return self.variable_types.get(name, "")
            case ast.Constant(value):
                return type(value).__name__
            case ast.Subscript(base, index):
                base_type = self.infer_type(base)
                return base_type if base_type == "str" or isinstance(index, ast.Slice) else ""
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mod() | ast.FloorDiv(), right):
                return self.infer_type(left) or self.infer_type(right)
            case ast.Call():
                return _TYPE_BY_CALLEE.get(get_callee_name(node), "")
        return _TYPE_BY_NODE_TYPE.get(type(node), "")


def _find_integer_expressions(fragment: SourceFragment) -> list[ast.expr]:
    """Return the indices, `range` arguments and variables, counters, and conditions on a length."""
    expressions = [node.slice for node in fragment.find_nodes(ast.Subscript)]
    expressions += [argument for call in fragment.find_calls("range") for argument in call.args]
    for node in fragment.find_nodes(ast.For, ast.comprehension, ast.AugAssign, ast.While):
        match node:
            case ast.For() | ast.comprehension() if get_callee_name(node.iter) == "range":
                expressions.append(node.target)
            case ast.AugAssign() if fragment.get_text(node.value) == "1":
                expressions.append(node.target)
            case ast.While() if "len(" in fragment.get_text(node.test):
                expressions.append(node.test)
    return expressions
