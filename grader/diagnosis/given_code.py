"""Moves the blame from a given line of starter code to the learner's line that supplied a value."""

import ast
import re

from grader.analysis.in_place import get_root_name
from grader.diagnosis.data_flow import get_evaluated_part
from grader.diagnosis.failure import Failure
from grader.diagnosis.messages import Diagnosis, build_finding
from grader.diagnosis.parsed_function import ParsedFunction
from grader.models.call_result import CallError
from grader.models.submission import SourceSpan
from grader.repair.findings import quote_code

_UNDEFINED_NAME_PATTERN = re.compile(r"(?:name|variable) '(\w+)'")
_UNDEFINED_NAME_ERRORS = ("NameError", "UnboundLocalError")


def redirect_blame(diagnosis: Diagnosis, failure: Failure) -> Diagnosis:
    """Return `diagnosis` without any highlight of a given line, or finding about one."""
    given_code = failure.given_code
    error = diagnosis.error
    if failure.definition and failure.definition.load_error:
        return diagnosis  # It names a syntax error, and quotes no code.
    if diagnosis.symptom:
        diagnosis = diagnosis._replace(symptom=redirect_blame(diagnosis.symptom, failure))
    elif error and error.exception_type and _is_raised_by_given_line(error, failure):
        redirected = _diagnose_given_line_error(error, failure)
        if not diagnosis.is_root_cause:
            return redirected
        diagnosis = diagnosis._replace(finding="", highlights=redirected.highlights, caption="")
    elif error and _is_raised_by_given_line(error, failure):
        diagnosis = diagnosis._replace(finding="")  # The summary names the limit.

    given_spans = list(filter(given_code.contains_span, diagnosis.highlights))
    if not given_spans:
        return diagnosis
    highlights = given_code.remove_spans(diagnosis.highlights)
    if diagnosis.caption:
        highlights += [span for each in given_spans for span in _find_value_source(each, failure)]
    elif not diagnosis.symptom:  # A static fault on a given line is an unused parameter.
        diagnosis = diagnosis._replace(finding="")
    return diagnosis._replace(highlights=list(dict.fromkeys(highlights)))


def _is_raised_by_given_line(error: CallError, failure: Failure) -> bool:
    frames = _list_frames(error, failure)
    return bool(frames) and failure.given_code.contains_span(frames[-1])


def _list_frames(error: CallError, failure: Failure) -> list[SourceSpan]:
    """Return the frames of `error` in the graded function and its helpers, outermost first."""
    definition = failure.definition
    spans = [definition.span, *definition.helper_spans] if definition else []
    return [frame for frame in error.frames if any(span.contains_start_of(frame) for span in spans)]


def _diagnose_given_line_error(error: CallError, failure: Failure) -> Diagnosis:
    """Return the diagnosis of an exception that a given line raised."""
    match = _UNDEFINED_NAME_PATTERN.search(error.message)
    if match and error.exception_type in _UNDEFINED_NAME_ERRORS:
        finding = f"the given code needs {quote_code(match[1])}, which your code has not defined"
        return build_finding("given-code-fails", finding)._replace(error=error)
    frames = _list_frames(error, failure)
    none_names = {name for name, predicate in error.variables.items() if predicate == "is None"}
    highlights = failure.given_code.remove_spans(frames)[-1:]
    for frame in reversed(frames):
        highlights = highlights or _find_value_source(frame, failure, none_names)
    finding = f"a value from your code makes the given code raise {error.exception_type}"
    return build_finding("given-code-fails", finding, highlights)._replace(error=error)


def _find_value_source(
    span: SourceSpan, failure: Failure, suspect_names: set[str] | None = None
) -> list[SourceSpan]:
    """Return the learner's nearest statement that the given code at `span` depends on, or [].

    If that code reads any of `suspect_names`, only those variables are followed.
    """
    code = next((each for each in failure.functions if each.span.contains_start_of(span)), None)
    given_statement = code.find_statement_at(span) if code else None
    if code is None or given_statement is None:
        return []
    node = code.find_node_at(span) or given_statement
    names = _find_variables(get_evaluated_part(node) if isinstance(node, ast.stmt) else node)
    names = names & (suspect_names or set()) or names
    for statement in _list_preceding_statements(code, given_statement):
        if names.isdisjoint(_find_written_variables(statement)):
            continue
        statement_span = code.get_node_span(statement)
        if not failure.given_code.contains_span(statement_span):
            return [statement_span]
        names |= _find_variables(get_evaluated_part(statement))
    return []


def _list_preceding_statements(code: ParsedFunction, statement: ast.stmt) -> list[ast.stmt]:
    """Return the statements that may run before `statement`, the nearest first."""
    statements = code.find_nodes(ast.stmt)
    index = statements.index(statement)
    loops = {
        node for node in code.iterate_ancestors(statement) if isinstance(node, ast.For | ast.While)
    }
    loops |= {statement} if isinstance(statement, ast.While) else set()
    later_statements = [
        later
        for later in statements[index + 1 :]
        if not loops.isdisjoint(code.iterate_ancestors(later))
    ]
    return (later_statements + statements[:index])[::-1]


def _find_variables(root: ast.AST) -> set[str]:
    """Return the names in `root`. An attribute of `self` counts as a variable of its own."""
    return set(map(_get_variable, ast.walk(root))) - {"", "self"}


def _find_written_variables(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets):
            return {
                _get_variable(each)
                for target in targets
                for each in getattr(target, "elts", [target])
            }
        case ast.AugAssign(target) | ast.AnnAssign(target):
            return {_get_variable(target)}
        case ast.For(target):
            return _find_variables(target)
        case ast.Expr(ast.Call(ast.Attribute(receiver))):
            return {_get_variable(receiver)}
    return set()


def _get_variable(node: ast.AST) -> str:
    """Return the `x` of `x[i]` or `x.name`, the `self.x` of `self.x[i]`, or else ""."""
    while isinstance(node, ast.Subscript):
        node = node.value
    root_name = get_root_name(node)
    return ast.unparse(node) if root_name == "self" else root_name
