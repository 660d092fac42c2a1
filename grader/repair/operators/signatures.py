"""Operators on the signature of the graded function."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edit,
    Edits,
    replace_range,
)
from grader.repair.fragment import (
    SourceFragment,
)
from grader.repair.registry import register_operator


@register_operator(ast.FunctionDef, mistake_id="missing-default", cost=0)
def restore_defaults(
    node: ast.FunctionDef, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def f(a, b):` -> `def f(a, b=1):`, with the stub's default values"""
    if node.name != context.function_name:
        return
    parameters = [*node.args.posonlyargs, *node.args.args]
    required_parameters = parameters[: len(parameters) - len(node.args.defaults)]
    starts = []
    insertions = []
    for parameter, default in zip(required_parameters, context.default_sources, strict=False):
        if default is not None:
            start, end = fragment.get_byte_range(parameter)
            starts.append(start)
            insertions.append((end, end, f"={default}"))
    if insertions:
        edit = Edit((starts[0], insertions[-1][0]), tuple(insertions))
        template = "the parameter {} is missing the default value that the exercise gives it"
        yield edit.with_finding(template, (starts[0], insertions[0][0]))


@register_operator(ast.FunctionDef, mistake_id="wrong-parameters", cost=0)
def restore_parameters(
    node: ast.FunctionDef, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def f(b):` -> `def f(a, b=1):`, if the parameters have the stub's names but not its order"""
    parameters = node.args.args
    names = [parameter.arg for parameter in parameters]
    if node.name != context.function_name or not names or names == list(context.parameter_names):
        return
    if set(names) <= set(context.parameter_names):
        text = ", ".join(
            name if default is None else f"{name}={default}"
            for name, default in zip(context.parameter_names, context.default_sources, strict=True)
        )
        start = fragment.get_byte_range(parameters[0])[0]
        end = fragment.get_byte_range([*parameters, *node.args.defaults][-1])[1]
        edit = replace_range((start, end), text)
        yield edit.with_finding("the parameters {} differ from those in the exercise", (start, end))
