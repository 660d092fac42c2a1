"""Diagnoses the mistakes that only a method can have."""

import ast
import re

from grader.analysis.classes import get_instance_name
from grader.diagnosis.failure import Failure
from grader.diagnosis.messages import Diagnosis, build_finding
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.return_values import find_wrong_indices
from grader.models.names import get_method_name, get_top_level_name
from grader.models.submission import SourceSpan
from grader.repair.findings import quote_code

_UNDEFINED_NAME = re.compile(r"name '(?P<name>\w+)' is not defined")
_MISSING_ATTRIBUTE = re.compile(r"'(?P<type_name>\w+)' object has no attribute '(?P<name>\w+)'")


def diagnose_missing_self(failure: Failure) -> Diagnosis | None:
    """Match a call that fails because a method has no parameter for the instance."""
    error = failure.test_run.first_failure.call_result.error
    if error is None or error.exception_type != "TypeError":
        return None
    for method in failure.functions:
        is_named = f".{method.root.name}() " in error.message and "argument" in error.message
        if is_named and method.indent and _lacks_instance_parameter(method):
            finding = f"the def line of {quote_code(method.root.name)} has no parameter for `self`"
            highlights = [method.get_node_span(method.root)]
            return build_finding("missing-self", finding, highlights)._replace(is_root_cause=True)
    return None


def diagnose_missing_prefix(failure: Failure) -> Diagnosis | None:
    """Match a NameError in a method, for a name that the class has as an attribute or a method."""
    error = failure.test_run.first_failure.call_result.error
    match = _UNDEFINED_NAME.match(error.message) if error and error.frames else None
    if error is None or match is None or match["name"] == "self":
        return None
    name, frame = match["name"], error.frames[-1]
    if not any(each.indent and each.span.contains_start_of(frame) for each in failure.functions):
        return None
    cell = failure.submission.sources[frame.source_index].cells[frame.cell_index]
    if not re.search(rf"\bself\.{name}\b|\bdef {name}\(self\b", cell):
        return None
    finding = f"{quote_code(name)} is written without `self.`, so Python does not find it"
    return build_finding("missing-self", finding, [frame])._replace(is_root_cause=True)


def diagnose_missing_state(failure: Failure) -> Diagnosis | None:
    """Match a scenario that cannot read an attribute, or that gets None from a method."""
    function = failure.test_run.function
    error = failure.test_run.first_failure.call_result.error
    if function.scenario is None or error is None or error.frames:
        return None
    match = _MISSING_ATTRIBUTE.match(error.message)
    if match is None:
        return None
    if match["type_name"] == get_top_level_name(function.name):
        name = match["name"]
        if name in function.scenario.called_methods:
            return build_finding("missing-attribute", f"the class has no method {quote_code(name)}")
        highlights = [
            method.get_node_span(node)
            for method in failure.functions
            for node in method.find_nodes(ast.Name)
            if node.id == name and isinstance(node.ctx, ast.Store)
        ]
        finding = f"the attribute {quote_code(name)} is never set on the instance"
        return build_finding("missing-attribute", finding, highlights[-1:])
    is_chained = re.search(
        rf"\.{get_method_name(function.name)}\(", "\n".join(function.scenario.lines)
    )
    code = failure.code
    if (
        match["type_name"] == "NoneType"
        and is_chained
        and code
        and not code.find_returned_expressions()
    ):
        highlights = [code.get_node_span(code.root)]
        return build_finding("returns-nothing", "nothing is returned", highlights)
    return None


def locate_attribute_write(failure: Failure) -> list[SourceSpan]:
    """Return the method's last assignment to each wrong attribute that a scenario returns."""
    test_run = failure.test_run
    scenario = test_run.function.scenario
    if scenario is None or not scenario.result_sources or failure.code is None:
        return []
    sources = scenario.result_sources
    indices = find_wrong_indices(test_run.first_failure, len(sources)) or [0]
    write_by_attribute = {
        node.attr: failure.code.get_statement(node)
        for node in failure.code.find_nodes(ast.Attribute)
        if isinstance(node.ctx, ast.Store)
        and any(sources[index].endswith(f".{node.attr}") for index in indices)
    }
    return list(dict.fromkeys(map(failure.code.get_node_span, write_by_attribute.values())))


def _lacks_instance_parameter(method: ParsedFunction) -> bool:
    if method.root.decorator_list or method.root.args.vararg:
        return False
    return get_instance_name(method.root) != "self"
