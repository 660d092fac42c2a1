"""Finds the methods in the syntax tree of a class, and what each of them references."""

import ast
from collections import defaultdict, deque
from collections.abc import Collection, Sequence

import numpy as np

from grader.analysis.def_use import compute_dependency_closure
from grader.analysis.effects import is_stub
from grader.models.names import get_method_name, get_short_name, get_top_level_name, is_special_name

# `values.pop()` is far likelier to call one of these than a learner's method of the same name.
_LIBRARY_ATTRIBUTES = frozenset(
    name for owner in (list, dict, set, str, deque, np.ndarray) for name in dir(owner)
)


def split_indent(text: str) -> tuple[str, str]:
    """Return the indentation of the first line, and `text` without it, as a method is parsed.

    Unlike with `textwrap.dedent`, a comment or a string may have lines that are indented less.
    """
    indent = text[: len(text) - len(text.lstrip(" \t"))]
    if not indent:
        return "", text
    return indent, "\n".join(line.removeprefix(indent) for line in text.split("\n"))


def get_first_line(definition: ast.FunctionDef | ast.ClassDef) -> int:
    """Return the line of the first decorator of `definition`, or else its own."""
    return min(node.lineno for node in (definition, *definition.decorator_list))


def list_methods(class_node: ast.ClassDef) -> list[ast.FunctionDef]:
    """Return the methods that are in effect. A property has its getter and then its setter."""
    methods: list[ast.FunctionDef] = []
    for node in class_node.body:
        if isinstance(node, ast.FunctionDef):
            if not any(
                ast.unparse(each).startswith(f"{node.name}.") for each in node.decorator_list
            ):
                methods = [method for method in methods if method.name != node.name]
            methods.append(node)
    return methods


def find_definition(
    statements: Sequence[ast.stmt], name: str
) -> ast.FunctionDef | ast.ClassDef | None:
    """Return the last definition among `statements` of the function, class or method `name`."""
    for node in reversed(statements):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            if node.name == name:
                return node
            if node.name == get_top_level_name(name) and isinstance(node, ast.ClassDef):
                methods = list_methods(node)
                return next((each for each in methods if each.name == get_method_name(name)), None)
    return None


def is_class_stub(
    class_node: ast.ClassDef, graded_names: Collection[str], untouched_names: Collection[str] = ()
) -> bool:
    """Return whether each of `graded_names` that is `class_node` or a method of it is a stub.

    For a class that is graded whole, `__init__` counts only if it is the only method.
    The methods in `untouched_names` are starter code, which counts as a stub.
    """
    methods = list_methods(class_node)
    if class_node.name in graded_names:
        methods = [method for method in methods if method.name != "__init__"] or methods
    else:
        methods = [each for each in methods if f"{class_node.name}.{each.name}" in graded_names]
    return bool(methods) and all(
        is_stub(each) or f"{class_node.name}.{each.name}" in untouched_names for each in methods
    )


def get_instance_name(method: ast.FunctionDef) -> str:
    """Return the first parameter of `method`, such as "self", or "" if it has none or is static."""
    parameters = [*method.args.posonlyargs, *method.args.args]
    is_static = "staticmethod" in map(ast.unparse, method.decorator_list)
    return parameters[0].arg if parameters and not is_static else ""


def find_own_attributes(method: ast.FunctionDef) -> set[str]:
    """Return each `name` of a `self.name`, `super().name` or `type(self).name` in `method`."""
    instance_name = get_instance_name(method)
    names = set()
    for node in ast.walk(method):
        match node:
            case ast.Attribute(ast.Name(owner), name) if owner in (instance_name, "self"):
                names.add(name)
            case ast.Attribute(ast.Call(ast.Name("super" | "type")), name):
                names.add(name)
    return names


def find_foreign_attributes(method: ast.FunctionDef, class_names: Collection[str]) -> set[str]:
    """Return the attributes that `method` may take from another instance, or from a class."""
    names = set()
    for node in ast.walk(method):
        match node:
            case ast.Attribute(ast.Name(owner), name) if owner in class_names:
                names.add(name)
            case ast.Attribute(ast.Name("self") | ast.Call(ast.Name("super"))):
                pass
            case ast.Attribute(attr=name) if name not in _LIBRARY_ATTRIBUTES:
                names.add(name)
    return names


def may_call_special_methods(method: ast.FunctionDef) -> bool:
    """Return whether `method` uses its instance as an operand or an argument, as in `len(self)`."""
    instance_name = get_instance_name(method)
    return any(
        isinstance(child, ast.Name) and child.id == instance_name
        for node in ast.walk(method)
        if not isinstance(node, ast.Attribute | ast.Return)
        for child in ast.iter_child_nodes(node)
    )


def list_lineage(class_nodes: Sequence[ast.ClassDef], class_name: str) -> list[ast.ClassDef]:
    """Return the class `class_name` and then its bases, from `class_nodes` in source order."""
    lineage = []
    pending_names = {class_name}
    for node in reversed(class_nodes):
        if node.name in pending_names:
            lineage.append(node)
            pending_names.remove(node.name)
            pending_names.update(get_short_name(ast.unparse(base)) for base in node.bases)
    return lineage


def find_called_methods(lineage: Sequence[ast.ClassDef], method_name: str) -> list[str]:
    """Return the methods of the classes in `lineage` that `method_name` may call, transitively."""
    class_names = [node.name for node in lineage]
    methods_by_name = defaultdict(list)
    for class_node in lineage:
        for method in list_methods(class_node):
            methods_by_name[method.name].append(method)

    def find_callees(method: ast.FunctionDef) -> set[str]:
        names = find_own_attributes(method) | find_foreign_attributes(method, class_names)
        if may_call_special_methods(method):
            names.update(filter(is_special_name, methods_by_name.keys() - {"__init__"}))
        return names

    methods = compute_dependency_closure(
        methods_by_name[method_name], methods_by_name, find_callees
    )
    return sorted({method.name for method in methods} - {method_name})
