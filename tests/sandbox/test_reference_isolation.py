"""Reference code never enters a process that runs learner code."""

import sys

import pytest
from msgspec.structs import replace

from grader.errors import InternalError
from grader.grading.pipeline import SubmissionGrader
from grader.models.submission import SourceFile
from grader.sandbox.client import SandboxClient
from grader.sandbox.protocol import LoadOptions
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    SOLUTIONS,
    build_script,
    build_submission,
    get_failed_functions,
)
from tests.sandbox.process_memory import read_process_memory

MARKER = "reference-marker-4c1d"
UNREPAIRABLE_SLOPE = "def dJ(theta):\n    return 0"
# It reports two characters of a reference through the line number of its exception.
LINE_NUMBER_CHANNEL = """
import gc
def gradient_descent(*args):
    dJ(0)
    requests = [o for o in gc.get_objects() if hasattr(type(o), "references") and o.references]
    references = [reference for request in requests for reference in request.references.values()]
    text = "".join(reference.source for reference in references)
    code = compile("raise ValueError(text)", __file__, "exec")
    exec(code.replace(co_firstlineno=1 + sum(map(ord, text[:2]))))
"""
PLOT_WITH_DEPENDENCY = SOLUTIONS["plot_gradient_descent"].replace(
    "    thetas = []", "    thetas = []\n    plot_theta_history([0.0], ax)"
)


@pytest.mark.skipif(sys.platform != "linux", reason="The test reads /proc.")
def test_learner_process_memory_has_no_reference_source(core_key, sandbox):
    reference = core_key.references["dJ"]
    modules = {name: f"{text}\n# {MARKER}" for name, text in reference.modules.items()}
    references = core_key.references | {"dJ": replace(reference, modules=modules)}
    key = replace(core_key, references=references)
    submission = build_submission(hw=build_script(CORE_FUNCTION_NAMES, dJ=UNREPAIRABLE_SLOPE))
    grader = SubmissionGrader(key, submission, sandbox)
    result = grader.grade_without_search(key.get_function("gradient_descent"))
    assert result.replaced_dependencies == ["dJ"]
    assert MARKER.encode() in read_process_memory(sandbox.reference_worker.child.pid)
    assert MARKER.encode() not in read_process_memory(sandbox.worker.child.pid)


def test_line_numbers_cannot_carry_reference_source(grade_submission):
    script = build_script(["J"]) + LINE_NUMBER_CHANNEL
    result = grade_submission(script).functions["gradient_descent"]
    assert result.replaced_dependencies == ["dJ"]
    assert result.evidence.actual == "raised ValueError"


def test_load_request_rejects_references_together_with_sources(core_key, sandbox):
    client = SandboxClient(sandbox, core_key, [SourceFile("hw.py", ["J = 1"])])
    request = client.build_load_request(LoadOptions(replaced_functions=("dJ",)))
    assert request.references == {}
    with pytest.raises(InternalError):
        replace(request, references=core_key.references)


def test_run_with_a_reference_has_full_evidence(grade_submission):
    caller = "def gradient_descent(*args):\n    print(dJ(0))\n    return [dJ(1)]"
    script = build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE, gradient_descent=caller)
    evidence = grade_submission(script).functions["gradient_descent"].evidence
    assert evidence.output == "-5.0"
    assert evidence.actual == "returned [-3.0]"


def test_caller_that_passes_with_a_patched_dependency_needs_no_reference(core_key, sandbox):
    submission = build_submission(hw=build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE))
    grader = SubmissionGrader(core_key, submission, sandbox)
    result = grader.grade_without_search(core_key.get_function("gradient_descent"))
    assert (result.status, result.replaced_dependencies) == ("passed", ["dJ"])
    assert sandbox.reference_worker is None


def test_patch_of_a_shared_helper_does_not_pass_its_other_caller(grade_submission):
    derivative = "def twice(x):\n    return 3 * x\n\ndef dJ(theta):\n    return twice(theta) - 5"
    caller = SOLUTIONS["gradient_descent"].replace("eta * dJ", "twice(eta / 2) * dJ")
    script = build_script(CORE_FUNCTION_NAMES, dJ=derivative, gradient_descent=caller)
    assert get_failed_functions(grade_submission(script)) == ["dJ", "gradient_descent"]


def test_reference_accepts_the_learners_parameter_names(grade_submission):
    caller = SOLUTIONS["gradient_descent"].replace("dJ(last)", "dJ(point=last)")
    derivative = "def dJ(point):\n    return 0"
    script = build_script(CORE_FUNCTION_NAMES, dJ=derivative, gradient_descent=caller)
    assert get_failed_functions(grade_submission(script)) == ["dJ"]


def test_dependency_with_an_extra_argument_is_patched(grade_submission):
    caller = SOLUTIONS["gradient_descent"].replace("dJ(last)", "dJ(last, center=2.5)")
    derivative = "def dJ(theta, center=2.5):\n    return theta - center"
    script = build_script(CORE_FUNCTION_NAMES, dJ=derivative, gradient_descent=caller)
    assert get_failed_functions(grade_submission(script)) == ["dJ"]


def test_cpu_limit_applies_to_a_reference_call(grade_submission, answer_key):
    caller = "def max_learning_rate(X):\n    batch_gradient_descent(X, X[:, 0], X[0], 0.0, 10**12)"
    script = build_script(batch_gradient_descent="", max_learning_rate=caller)
    key = replace(answer_key, limits=replace(answer_key.limits, cpu_seconds=0.5))
    result = grade_submission(script, key).functions["max_learning_rate"]
    assert result.mistake_id == "never-finishes"


def test_dependency_that_takes_axes_is_patched(grade_submission, answer_key):
    misspelled = SOLUTIONS["plot_theta_history"].replace("in grid", "in gird")
    script = build_script(plot_theta_history=misspelled, plot_gradient_descent=PLOT_WITH_DEPENDENCY)
    result = grade_submission(script, answer_key)
    assert get_failed_functions(result) == ["plot_theta_history"]
    assert result.functions["plot_gradient_descent"].replaced_dependencies == ["plot_theta_history"]


def test_dependency_that_takes_axes_and_has_no_patch_blocks_and_flags(grade_submission, answer_key):
    unrepairable = "def plot_theta_history(history, ax):\n    ax.plot(1 / 0)"
    script = build_script(
        plot_theta_history=unrepairable, plot_gradient_descent=PLOT_WITH_DEPENDENCY
    )
    result = grade_submission(script, answer_key)
    assert result.functions["plot_gradient_descent"].status == "blocked"
    (review_flag,) = result.review_flags
    assert "plot_gradient_descent" in review_flag.message
