"""How the faults of a verified patch combine with the diagnosis from the rules."""

import pytest

from grader.diagnosis.messages import build_diagnosis, build_finding
from grader.diagnosis.refinement import refine_diagnosis
from grader.models.submission import SourceSpan
from grader.repair.patch import Fault, Patch
from tests.builders import build_error

SYMPTOM = build_diagnosis("flipped-sign")
ROOT_CAUSE = SYMPTOM._replace(is_root_cause=True)


def build_fault(mistake_id="wrong-sign", line=1, **fields):
    return Fault(mistake_id, f"line {line} is faulty", [SourceSpan(0, 0, line, line)], **fields)


def refine_with_faults(diagnosis, *faults):
    return refine_diagnosis(diagnosis, Patch(list(faults), edit_count=len(faults)))


@pytest.mark.parametrize(
    ("diagnosis", "patch_ids", "expected_id"),
    [
        (SYMPTOM, ["wrong-sign"], "wrong-sign"),
        (SYMPTOM, ["wrong-sign", "wrong-index"], "several-slips"),
        (ROOT_CAUSE, ["wrong-sign"], "flipped-sign"),
        (ROOT_CAUSE, ["missing-default"], "missing-default"),
    ],
)
def test_patch_names_the_mistake_unless_the_root_cause_is_known(diagnosis, patch_ids, expected_id):
    assert refine_with_faults(diagnosis, *map(build_fault, patch_ids)).advice.id == expected_id


def test_findings_replace_a_symptom():
    refined = refine_with_faults(SYMPTOM, build_fault(line=1), build_fault(line=2))
    assert refined.format_message("f") == "In f, line 1 is faulty. Also, line 2 is faulty."


def test_finding_follows_a_root_cause():
    message = refine_with_faults(ROOT_CAUSE, build_fault()).format_message("f")
    assert message == f"f {ROOT_CAUSE.advice.summary} In your code, line 1 is faulty."


def test_unusual_edit_is_not_described_beside_a_root_cause():
    assert refine_with_faults(ROOT_CAUSE, build_fault(is_usual=False)) == ROOT_CAUSE


def test_fault_that_the_error_describes_is_not_described_again():
    error = build_error("NameError", frames=[SourceSpan(0, 0, 2, 2)])
    diagnosis = build_finding("undefined-name", "`x` is not defined")._replace(error=error)
    refined = refine_with_faults(diagnosis, build_fault(line=1), build_fault(line=2))
    assert refined.format_message("f") == "In f, `x` is not defined. Also, line 1 is faulty."
