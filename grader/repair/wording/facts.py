"""Facts about the learner's code that a finding may state."""

import ast
from functools import lru_cache

from grader.analysis.in_place import find_mutated_names
from grader.repair.context import RepairContext
from grader.repair.fragment import LOOP_TYPES, SourceFragment, find_names, get_callee_name
from grader.repair.provenance import get_original_fragment

_DICTIONARY_CONSTRUCTORS = ("dict", "defaultdict", "Counter")
_DICTIONARY_METHODS = ("get", "items", "keys", "setdefault", "values")
_NOUN_BY_TYPE = {"str": "string", "dict": "dictionary"}


def is_undefined(name: str, context: RepairContext) -> bool:
    """Return whether the failed call raised an error because `name` has no value."""
    is_name_error = context.error_name in ("NameError", "UnboundLocalError")
    return is_name_error and context.is_named_in_error(name)


def is_unused_parameter(name: str, fragment: SourceFragment, context: RepairContext) -> bool:
    """Return whether the parameter `name` is never read or assigned, even in an f-string."""
    variables = context.variables
    if variables.load_counts[name] or variables.store_counts[name]:
        return False
    return name in variables.parameters and name not in _find_original_names(fragment)


def _find_original_names(fragment: SourceFragment) -> set[str]:
    """Return the names that the learner's own code reads, before any edit."""
    return find_names(get_original_fragment(fragment).tree or fragment.tree)


def get_enclosing_loop(node: ast.AST, fragment: SourceFragment) -> ast.For | ast.While | None:
    """Return the innermost loop that evaluates `node` on each iteration."""
    child = node
    for ancestor in fragment.iterate_ancestors(node):
        is_condition = isinstance(ancestor, ast.While) and child is ancestor.test
        if isinstance(ancestor, LOOP_TYPES) and (is_condition or child in ancestor.body):
            return ancestor
        child = ancestor
    return None


def get_enclosing_code(node: ast.AST, fragment: SourceFragment) -> ast.AST:
    """Return the smallest expression or statement around `node` that is clear when quoted."""
    for ancestor in fragment.iterate_ancestors(node):
        is_partial = isinstance(ancestor, ast.Slice | ast.Starred | ast.Tuple)
        if isinstance(ancestor, ast.expr | ast.stmt) and not is_partial:
            return ancestor
    return node


@lru_cache(maxsize=2000)
def find_modified_names(root: ast.AST) -> set[str]:
    """Return the variables that `root` assigns, or modifies in place by a subscript or method."""
    return (find_mutated_names(root) | find_names(root, ast.Store)) - {"np", "numpy"}


@lru_cache(maxsize=8)
def find_dictionary_names(fragment: SourceFragment) -> set[str]:
    """Return the variables that are assigned a dictionary, or have a dictionary method called."""
    names = set()
    for node in fragment.find_nodes(ast.Assign, ast.Call):
        match node:
            case ast.Assign([ast.Name(name)], ast.Dict() | ast.DictComp()):
                names.add(name)
            case ast.Assign([ast.Name(name)], value):
                if get_callee_name(value) in _DICTIONARY_CONSTRUCTORS:
                    names.add(name)
            case ast.Call(ast.Attribute(ast.Name(name), method)) if method in _DICTIONARY_METHODS:
                names.add(name)
    return names


def get_type_noun(type_name: str) -> str:
    """Return the English noun for the collection class `type_name`."""
    return _NOUN_BY_TYPE.get(type_name, type_name)
