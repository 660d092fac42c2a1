"""The evidence for a failed call."""

from grader.models.call_result import CallResult, TraceEvent
from grader.models.submission import SourceFile, SourceSpan, Submission
from grader.reporting.evidence import build_evidence, format_traceback, format_variable_trace
from tests.builders import build_case, build_check, build_error, build_test_run
from tests.helpers import build_submission

SUBMISSION = build_submission(hw="def f(a, b):\n    return f(a, b)")
FRAME = SourceSpan(source_index=0, cell_index=0, first_line=2, last_line=2)


def test_evidence_has_call_error_and_sanitized_output():
    output = CallResult(error=build_error("KeyError", "<f at 0x7f>", [FRAME]), output="\x1b\na\n")
    test_run = build_test_run([build_check([build_case(1, 2.5, expected=3)])], [output])
    evidence = build_evidence(test_run.function, test_run.first_failure, SUBMISSION)
    assert evidence.call == "f(a=1, b=2.5)"
    assert evidence.expected == "return 3"
    assert evidence.actual == "raised KeyError: <f>"
    assert evidence.traceback == ["hw.py:2: return f(a, b)"]
    assert evidence.output == "\\x1b\na"


def test_traceback_collapses_recursion_and_omits_frames_outside_submission():
    invalid_frame = SourceSpan(source_index=9, cell_index=0, first_line=1, last_line=1)
    error = build_error("RecursionError", frames=[invalid_frame, FRAME, FRAME, FRAME])
    assert format_traceback(error, SUBMISSION) == ["hw.py:2: return f(a, b)  (repeated)"]


def test_variable_trace_is_truncated():
    rows = format_variable_trace([TraceEvent(FRAME, ["a = 1", "b = 2"])] * 20, SUBMISSION)
    assert rows == ["line 2   a = 1; b = 2"] * 12 + ["..."]


def test_variable_trace_of_a_notebook_quotes_each_statement():
    cell = "def f(a):\n    b = a + 1\n    total = 2 * b"
    notebook = Submission([SourceFile("hw.ipynb", [cell], is_notebook=True)])
    events = [
        TraceEvent(SourceSpan(0, 0, 2, 2), ["b = 2"]),
        TraceEvent(SourceSpan(0, 0, 3, 3), ["total = 4"]),
        TraceEvent(SourceSpan(9, 0, 1, 1), ["c = 0"]),
    ]
    assert format_variable_trace(events, notebook) == [
        "b = a + 1      -> b = 2",
        "total = 2 * b  -> total = 4",
        "               -> c = 0",
    ]
