"""Faults that the syntax tree proves."""

import ast
import textwrap

import pytest

from grader.diagnosis.parsed_function import parse_function
from grader.diagnosis.static_faults import find_static_faults
from grader.models.submission import SourceSpan
from tests.helpers import read_answers, read_labelled_answers

SPAN = SourceSpan(source_index=0, cell_index=0, first_line=1, last_line=99)


def build_source(body):
    return f"def f(xs, n):\n{textwrap.indent(body, '    ')}"


@pytest.mark.parametrize(
    ("body", "mistake_id", "highlighted_text"),
    [
        ("xs = xs.append(n)\nreturn xs", "none-result-used", "xs.append(n)"),
        ("return xs.sort()", "none-result-used", "xs.sort()"),
        ("xs.lower()\nreturn xs", "result-discarded", "xs.lower()"),
        ("xs.sort\nreturn xs", "result-discarded", "xs.sort"),
        ("n == 1\nreturn n", "result-discarded", "n == 1"),
        ("return n == 1 or 'é'", "constant-condition", "n == 1 or 'é'"),
        ("return n == (1 or 2)", "constant-condition", "1 or 2"),
        ("for x in xs:\n  if x: return 1\n  else: break", "single-iteration", "break"),
        ("for x in xs:\n  t = 0\n  t += x\nreturn t", "reset-in-loop", "t = 0"),
        ("for x in xs:\n  if x: xs.remove(x)", "modified-while-iterating", "xs.remove(x)"),
        ("for i in range(len(xs)): del xs[i]", "modified-while-iterating", "del xs[i]"),
        ("i = 0\nwhile i < len(xs): n += xs[i]", "loop-condition-unchanged", "i < len(xs)"),
        ("i = 0\nwhile n > 1 and i < 9: n /= 2", "loop-condition-unchanged", "i < 9"),
        ("g = [[0] * n] * n\ng[0][0] = 1", "aliased-list", "[[0] * n] * n"),
        ("for i in n:\n  xs[0] = i\n  n.append(xs)", "aliased-list", "n.append(xs)"),
        ("ys = xs\nys.reverse()\nreturn ys == xs", "aliased-list", "ys = xs"),
        ("return n\nn += 1", "unreachable-code", "n += 1"),
        ("half = n / 2\nreturn n", "unused-variable", "half"),
        ("for i in xs: n += i\nfor j in xs: n += i", "unused-variable", "j"),
    ],
)
def test_fault_is_found_and_located(body, mistake_id, highlighted_text):
    source = build_source(body)
    (fault,) = find_static_faults(parse_function(SPAN, source))
    line = source.split("\n")[fault.span.first_line - 1]
    assert fault.mistake_id == mistake_id
    assert line[fault.span.start_column : fault.span.end_column] == highlighted_text


@pytest.mark.parametrize(
    "body",
    [
        "xs = np.append(xs, n)\nreturn xs",
        "plt.title(n)",
        "try: int(xs)\nexcept ValueError: return 0",
        "return n or 1",
        "for x in xs:\n  if x: continue\n  return x",
        "for x in xs:\n  t = 0\n  for y in x: t += y\n  n.append(t)\nreturn t",
        "for x in xs:\n  if x:\n    xs.remove(x)\n    break",
        "for x in xs[:]: xs.remove(x)",
        "while xs: xs.pop()",
        "while len(xs) > n: shorten(xs)",
        "ys = xs\nwhile len(xs) > n: ys.pop()",
        "g = [0] * n\ng[0] = 1",
        "ys = xs\nys = ys[:]\nys.reverse()\nreturn ys == xs",
        "return n\nraise NotImplementedError",
        "for i in range(n): xs.append(0)",
        "half = n / 2\nreturn eval('half')",
    ],
)
def test_similar_correct_code_has_no_fault(body):
    assert find_static_faults(parse_function(SPAN, build_source(body))) == []


def test_no_correct_answer_has_a_fault():
    sources = [
        answer.source
        for name in ("right", "right_common", "right_configured", "right_varied")
        for answer in read_answers(name)
    ]
    for name in ("slips", "blind", "varied"):
        sources += [answer.fixed_source for answer in read_labelled_answers(name)]
    functions = [
        parse_function(SPAN, ast.unparse(node))
        for source in sources
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    ]
    assert len(functions) > 400
    assert [fault for function in functions for fault in find_static_faults(function)] == []


@pytest.mark.parametrize("body", ["return (", "return " + "-" * 200 + "n", "n += 1\n" * 1000])
def test_invalid_deep_or_long_function_is_not_analyzed(body):
    assert parse_function(SPAN, build_source(body)) is None


@pytest.mark.parametrize(
    ("body", "optional", "finding"),
    [
        ("return xs[0]", (), "the parameter `n` is never used"),
        ("n = 0\nreturn xs[n]", (), "`n = 0` overwrites the parameter `n` before it is read"),
        ("return xs[0]", ("n",), "the result is 4, not 5"),
        ("return xs[n * 0]", (), "the result is 4, not 5"),
        ("if not xs: n = 1\nreturn xs[n - 1]", (), "the result is 4, not 5"),
    ],
)
def test_parameter_is_reported_only_if_it_is_needed_and_provably_unused(
    body, optional, finding, grade_against
):
    result = grade_against(build_source(body), lambda xs, n: xs[n], [([4, 5], 1)], optional)
    assert result.message.startswith(f"In f, {finding}.")


def test_fault_is_the_finding_and_the_symptom_follows_it(grade_against):
    source = build_source("for x in xs:\n  total = 0\n  total += x * n\nreturn total")
    result = grade_against(source, lambda xs, n: sum(xs) * n, [([4, 5], 1)])
    assert result.message == (
        "In f, `total = 0` is inside the loop, so it resets on every iteration. The result is 5, "
        "not 9."
    )


def test_unrelated_fault_does_not_replace_an_exception(grade_against):
    source = build_source("sorted(xs)\nreturn xs[n + 5]")
    assert grade_against(source, lambda xs, n: xs[n], [([4, 5], 1)]).mistake_id == "bad-index"


def test_mutation_through_an_alias_is_explained(grade_against):
    source = build_source("ys = xs\nys.append(n)\nreturn ys")
    result = grade_against(source, lambda xs, n: [*xs, n], [([4], 1)], forbids_mutation=True)
    assert result.message == (
        "In f, `ys = xs` does not make a copy, so `ys.append(n)` modifies the argument `xs`."
    )
