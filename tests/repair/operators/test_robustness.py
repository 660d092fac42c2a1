"""No operator raises on realistic code. Grading suppresses their exceptions; these tests do not."""

import ast
import inspect
import os
import re
import statistics
import subprocess
import sys
import textwrap
import warnings
from collections import defaultdict
from dataclasses import replace

import pytest

from grader.repair.findings import format_finding
from grader.repair.registry import load_operators
from tests.helpers import ROOT, read_answers, read_labelled_answers
from tests.repair.operators.helpers import build_call, build_context, build_fragment

ANSWER_STRIDE = 12
MAX_LIBRARY_FUNCTION_NODES = 200
MAX_PARSED_MUTATIONS = 40  # For each operator.
MIN_EXERCISED_OPERATORS = 160
# The answers take these in turn. The lengths are coprime, so that the combinations vary.
VALUES = ([], 0, "text", {"key": 1}, (1,), -3, [1, 2], 0.5, 5, set(), True)
EXPECTED_RESULTS = (None, False, 0, "text", [1], {"key": 1}, {1})
ERRORS = (
    None,
    IndexError("list assignment index out of range"),
    KeyError("key"),
    TypeError("cannot unpack 'tuple': expected str, list or sequence, 'int' is not iterable"),
    AttributeError("'tuple' object has no attribute 'append', 'sort' or 'length'"),
)


def count_mutations(source):
    """Return how many mutations all operators make of `source`, after applying each."""
    fragment = build_fragment(source)
    context = build_context(fragment, undefined_name="x")
    mutation_count = 0
    for operator in load_operators().values():
        for mutation in operator.generate_mutations(fragment, context):
            fragment.apply_replacements(mutation.replacements)
            mutation_count += 1
    return mutation_count


@pytest.mark.parametrize("answer_set", ["wrong", "unseen", "right_varied"])
def test_operators_accept_learner_answers(answer_set):
    for answer in read_answers(answer_set)[::ANSWER_STRIDE]:
        assert count_mutations(answer.source) > 0, str(answer)


def test_operators_accept_truncated_answers():
    for answer in read_answers("wrong")[::ANSWER_STRIDE]:
        truncated_source = answer.source.rpartition(")")[0]
        assert count_mutations(truncated_source) > 0, str(answer)


@pytest.mark.parametrize("module", [statistics, textwrap])
def test_operators_accept_standard_library_code(module):
    lines = inspect.getsource(module).split("\n")
    function_sources = [
        "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in ast.parse("\n".join(lines)).body
        if isinstance(node, ast.FunctionDef)
    ]
    mutation_count = sum(
        count_mutations(source)
        for source in function_sources
        if len(build_fragment(source).nodes) < MAX_LIBRARY_FUNCTION_NODES
    )
    assert mutation_count > 100


def generate_beginner_mutations(answer_stride=1):
    """Yield each operator's name with its mutations of a beginner's answer, in varied contexts."""
    for index, answer in enumerate(read_labelled_answers("beginner")[::answer_stride]):
        fragment = build_fragment(answer.source)
        context = build_context(fragment)
        value_by_variable = {
            name: VALUES[(index + offset) % len(VALUES)]
            for offset, name in enumerate(context.variables.names)
            if name not in ("error", "expected")  # These are parameters of `build_call`.
        }
        call = build_call(
            error=ERRORS[index % len(ERRORS)],
            expected=EXPECTED_RESULTS[index % len(EXPECTED_RESULTS)],
            **value_by_variable,
        )
        if call["error_name"]:
            call["error_line_indices"] = range(len(fragment.lines))
        context = replace(context, function_name=answer.function, **call)
        for name, operator in load_operators().items():
            yield name, list(operator.generate_mutations(fragment, context))


def assert_findings_quote_source(operator_name, mutations):
    """Assert that each of `mutations`, which share a fragment, quotes only that fragment."""
    fragment = mutations[0].fragment
    normalized_source = " ".join(fragment.source_bytes.decode().split())
    for finding in {mutation.finding for mutation in mutations}:
        text = format_finding(finding, fragment)
        assert text, operator_name
        assert not text.endswith("."), text
        for quotation in re.findall(r"`([^`]*)`", text):
            assert quotation, text
            assert quotation.removesuffix(" ...") in normalized_source, text


def is_parseable(mutation):
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(mutation.fragment.apply_replacements(mutation.replacements))
    except SyntaxError:
        return False
    return True


@pytest.mark.parametrize("is_truncated", [False, True])
def test_findings_quote_only_the_source_of_array_code(is_truncated):
    for answer in read_labelled_answers("slips"):
        fragment = build_fragment(
            answer.source.rpartition(")")[0] if is_truncated else answer.source
        )
        context = build_context(fragment)
        for name, operator in load_operators().items():
            if mutations := list(operator.generate_mutations(fragment, context)):
                assert_findings_quote_source(name, mutations)


def test_findings_quote_only_the_source_of_beginner_code():
    for name, mutations in generate_beginner_mutations():
        if mutations:
            assert_findings_quote_source(name, mutations)


def test_most_mutations_of_each_operator_parse():
    results_by_operator = defaultdict(list)
    for name, mutations in generate_beginner_mutations(answer_stride=3):
        if mutations and load_operators()[name].mistake_id != "syntax-error":
            results = results_by_operator[name]
            if len(results) < MAX_PARSED_MUTATIONS and mutations[0].fragment.tree:
                results.append(is_parseable(mutations[len(results) % len(mutations)]))
    assert len(results_by_operator) >= MIN_EXERCISED_OPERATORS
    assert [
        name for name, results in results_by_operator.items() if results.count(False) > sum(results)
    ] == []


def test_candidates_do_not_depend_on_the_hash_seed():
    source = (
        "def f(a, b, c, d):\n    for i in range(a + b + c + d):\n        a = a * i\n    return a"
    )
    code = f"""
from grader.models.answer_key import TestCase
from grader.models.call_result import CallProfile
from grader.models.submission import SourceSpan
from grader.repair.candidates import FailedCall, generate_candidates
from grader.repair.fragment import SourceFragment
from tests.builders import build_function
fragment = SourceFragment(SourceSpan(0, 0, 1, 4), {source!r})
profile = CallProfile(variable_types=dict(a="list", b="dict", c="str", d="int"))
call = FailedCall(build_function(), TestCase([]), profile)
for candidate in generate_candidates([fragment], [], call):
    print([mutation.replacements for mutation in candidate])
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert outputs != {b""}
