"""Compares the learner's def line with the parameters that the exercise specifies."""

from collections.abc import Sequence

from grader.diagnosis.messages import Diagnosis, build_finding
from grader.diagnosis.parsed_function import LocatedNode, ParsedFunction
from grader.models.answer_key import GradedFunction
from grader.phrases import format_count, join_phrases
from grader.repair.findings import quote_code

_MAX_LISTED_NAMES = 8


def diagnose_parameters(code: ParsedFunction, function: GradedFunction) -> Diagnosis | None:
    """Diagnose a missing, extra or reordered parameter. A renamed one is no mistake."""
    if code.root.decorator_list or code.root.args.vararg:
        return None
    argument_counts = [len(case.args) for check in function.checks for case in check.cases]
    expected_names = function.definition_parameters
    if function.scenario:
        if not expected_names:  # A whole class is graded.
            return None
        argument_counts = [len(expected_names) - len(function.default_sources), len(expected_names)]
    required_count = len(code.parameters) - len(code.root.args.defaults)
    if len(code.parameters) < max(argument_counts):
        return _diagnose_missing(code, expected_names)
    misplaced_names = [
        name
        for index, name in enumerate(code.parameter_names)
        if name in expected_names and expected_names.index(name) != index
    ]
    has_extra = len(code.parameters) > len(expected_names)
    if required_count > len(expected_names) or (has_extra and misplaced_names):
        return _diagnose_extra(code, expected_names)
    if len(misplaced_names) > 1:
        finding = f"the parameters {_join_names(misplaced_names)} are in the wrong order"
        nodes = [parameter for parameter in code.parameters if parameter.arg in misplaced_names]
        return _build_root_cause("parameters-out-of-order", finding, code, nodes)
    if required_count > min(argument_counts):
        nodes = code.parameters[min(argument_counts) : required_count]
        parameters = _name_parameters([node.arg for node in nodes])
        finding = f"the def line has no default value for {parameters}"
        return _build_root_cause("missing-default", finding, code, nodes)
    return None


def _diagnose_missing(code: ParsedFunction, expected_names: list[str]) -> Diagnosis:
    keyword_only = [node for node in code.root.args.kwonlyargs if node.arg in expected_names]
    missing_names = [name for name in expected_names if name not in code.parameter_names]
    if keyword_only:
        parameters = _name_parameters([node.arg for node in keyword_only])
        finding = f"the `*` in the def line keeps {parameters} from being passed by position"
    elif len(missing_names) == len(expected_names) - len(code.parameters):
        finding = f"the def line is missing {_name_parameters(missing_names)}"
    else:  # Others are renamed, so the missing one cannot be identified.
        finding = _describe_count(code, expected_names)
    return _build_root_cause("wrong-parameters", finding, code, [code.root])


def _diagnose_extra(code: ParsedFunction, expected_names: list[str]) -> Diagnosis:
    nodes = [parameter for parameter in code.parameters if parameter.arg not in expected_names]
    if len(nodes) != len(code.parameters) - len(expected_names):
        finding = _describe_count(code, expected_names)
        return _build_root_cause("wrong-parameters", finding, code, [code.root])
    parameters = _name_parameters([node.arg for node in nodes])
    finding = f"the def line has {parameters}, which the exercise does not have"
    return _build_root_cause("wrong-parameters", finding, code, nodes)


def _describe_count(code: ParsedFunction, expected_names: list[str]) -> str:
    actual_text = format_count(len(code.parameters), "parameter")
    count_text = f"the def line has {actual_text}, not {len(expected_names)}"
    if not expected_names:
        return count_text
    return f"{count_text}: the exercise has {_join_names(expected_names)}"


def _name_parameters(names: Sequence[str]) -> str:
    return f"the {'parameter' if len(names) == 1 else 'parameters'} {_join_names(names)}"


def _join_names(names: Sequence[str]) -> str:
    return join_phrases(map(quote_code, names[:_MAX_LISTED_NAMES]))


def _build_root_cause(
    mistake_id: str, finding: str, code: ParsedFunction, nodes: Sequence[LocatedNode]
) -> Diagnosis:
    highlights = list(map(code.get_node_span, nodes))
    return build_finding(mistake_id, finding, highlights)._replace(is_root_cause=True)
