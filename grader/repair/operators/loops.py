"""Operators on ranges, and on what a loop iterates over."""

import ast

from grader.repair.context import SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    Edits,
    append_argument,
    insert_line,
    replace_node,
    wrap_node,
)
from grader.repair.fragment import (
    LOOP_TYPES,
    SourceFragment,
    find_names,
    get_callee_name,
    get_receiver,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_insertion_points
from grader.repair.wording.facts import find_modified_names, get_enclosing_code
from grader.repair.wording.indexing import ITERABLE_TEMPLATES
from grader.repair.wording.roles import describe_role


@register_operator(ast.For, ast.comprehension, mistake_id="wrong-index", cost=1.8)
def wrap_iterable(
    node: ast.For | ast.comprehension, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`for i in a` -> `for i in range(len(a))`, or over `range(a)`, `a[1:]`, `a.T`"""
    if isinstance(node.target, ast.Name) and get_callee_name(node.iter) != "range":
        for template, finding_template in ITERABLE_TEMPLATES.items():
            edit = wrap_node(fragment, node.iter, template)
            yield edit.with_finding(finding_template, node, node.iter)


@register_operator(ast.For, ast.comprehension, mistake_id="wrong-index", cost=1.8)
def replace_index_with_element(
    node: ast.For | ast.comprehension, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(i)` -> `f(a[i])`, with `for i in range(len(a))`"""
    if not isinstance(node.target, ast.Name) or get_callee_name(node.iter) != "range":
        return
    for sequence_name in sorted(find_names(node.iter).intersection(context.variables.names)):
        for name_node in fragment.find_nodes(ast.Name):
            if name_node.id == node.target.id and name_node is not node.target:
                edit = wrap_node(fragment, name_node, f"{sequence_name}[{{}}]")
                template = "{} in {} is an index, but the element is needed"
                yield edit.with_finding(
                    template, name_node, get_enclosing_code(name_node, fragment)
                )


@register_operator(ast.Call, mistake_id="wrong-index", cost=1.3)
def replace_range_with_sequence(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`range(len(a))` -> `a`"""
    match node.args:
        case [*_, ast.Call(args=[sequence, *_]) as length]:
            if get_callee_name(node) == "range" and get_callee_name(length) == "len":
                edit = replace_node(fragment, node, fragment.get_text(sequence))
                yield edit.with_finding("{} gives indices, but the elements are needed", node)


@register_operator(ast.Call, mistake_id="wrong-index", cost=1.6)
def start_range_at_one(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`range(n)` -> `range(1, n)`"""
    if get_callee_name(node) == "range" and len(node.args) == 1 and not get_receiver(node):
        edit = replace_node(fragment, node.args[0], f"1, {fragment.get_text(node.args[0])}")
        yield edit.with_finding("{} starts one element too early", node)


@register_operator(ast.Call, mistake_id="wrong-index", cost=1.9)
def reverse_range(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`range(a, b)` -> `reversed(range(a, b))` or `range(a, b, -1)`"""
    if get_callee_name(node) != "range" or context.uses_arrays:
        return
    edit = wrap_node(fragment, node, "reversed({})")
    yield edit.with_finding("{} counts in the wrong direction", node)
    if len(node.args) == 2:
        edit = append_argument(fragment, node, "-1", cost=1.4)
        yield edit.with_finding("{} counts up, but counting down needs a negative step", node)


@register_operator(ast.Call, mistake_id="wrong-variable", cost=1.8)
def replace_count_with_length(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`range(n)` -> `range(len(a))`"""
    if not isinstance(node.func, ast.Name) or node.func.id != "range" or not node.args:
        return
    end = node.args[0] if len(node.args) == 1 else node.args[1]
    if isinstance(end, ast.Name | ast.Constant):
        template = "{} should follow the length of a sequence, which is not always {}"
        for name in context.list_names_of_type(*SEQUENCE_TYPES, "ndarray"):
            yield replace_node(fragment, end, f"len({name})").with_finding(template, node, end)


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.3)
def replace_subscript_with_element(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[x]` -> `x`, with `for x in a`"""
    for loop in fragment.find_nodes(ast.For, ast.comprehension):
        is_same_sequence = fragment.get_text(loop.iter) == fragment.get_text(node.value)
        if is_same_sequence and fragment.get_text(loop.target) == fragment.get_text(node.slice):
            edit = replace_node(fragment, node, fragment.get_text(node.slice))
            template = "{} is already an element of {}, but {} uses it as an index"
            if context.infer_type(node.value) == "dict":
                template = "{2} gives a value of {1}, but the key is needed"
            yield edit.with_finding(template, node.slice, node.value, node)


@register_operator(ast.For, ast.comprehension, mistake_id="wrong-index", cost=1)
def add_enumerate(
    node: ast.For | ast.comprehension, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`for i, x in a` -> `for i, x in enumerate(a)`, if unpacking failed"""
    if isinstance(node.target, ast.Tuple) and "unpack" in context.error_message:
        edit = wrap_node(fragment, node.iter, "enumerate({})")
        yield edit.with_finding(
            "{} gives only elements, but {} also expects their indices", node.iter, node.target
        )


@register_operator(ast.Subscript, ast.Call, mistake_id="wrong-index", cost=COST_PER_EDIT)
def replace_with_loop_index(
    node: ast.Subscript | ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[i]` -> `i`, and `a.index(x)` -> `i`, in a loop over `i`"""
    index_names = context.variables.loop_index_names
    match node:
        case ast.Subscript(_, ast.Name(name), ast.Load()) if (
            name in index_names and not context.uses_arrays
        ):
            edit = replace_node(fragment, node, name, cost=1.5)
            yield edit.with_finding(
                *describe_role(node, "is an element, but its index is needed", fragment, context)
            )
        case ast.Call(ast.Attribute(attr="index" | "find"), [_]):
            for name in index_names:
                edit = replace_node(fragment, node, name, cost=1.1)
                yield edit.with_finding(
                    "{} gives the first occurrence of a value, which is not always the current one",
                    node,
                )


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.3)
def reset_variable_before_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`i = 0` and two `while` loops on `i` -> `i = 0` before the second too"""
    loop = point.next_statement
    if not isinstance(loop, LOOP_TYPES):
        return
    earlier_loops = [
        each for each in fragment.find_nodes(*LOOP_TYPES) if each.end_lineno < loop.lineno
    ]
    for name, first_store in context.variables.first_stores.items():
        assignment = fragment.parents[first_store]
        is_used_up = any(name in find_modified_names(each) for each in earlier_loops)
        is_initialized = isinstance(assignment, ast.Assign) and isinstance(
            assignment.value, ast.Constant | ast.List
        )
        if is_used_up and is_initialized and name in find_modified_names(loop):
            edit = insert_line(fragment, point, fragment.get_text(assignment), related_node=loop)
            yield edit.with_finding(
                "{} is not reset before {}, so it keeps its value from the earlier loop", name, loop
            )
