"""Combines the diagnosis from the rules with the faults that the repair search has proved."""

from grader.diagnosis.exceptions import PRECISE_ERROR_IDS
from grader.diagnosis.messages import Diagnosis, add_sentence, build_diagnosis
from grader.repair.patch import Fault, Patch

_SIDE_EFFECT_IDS = ("changes-argument", "keeps-state")  # A finding says how the effect arises.


def refine_diagnosis(diagnosis: Diagnosis, patch: Patch) -> Diagnosis:
    """Return the diagnosis that the verified `patch` proves, with a finding for each fault.

    `diagnosis` comes first if it names the root cause. Otherwise it is only a symptom, which the
    evidence shows.
    """
    diagnosis = diagnosis.symptom or diagnosis  # The patch proves more than a static fault.
    faults = patch.faults
    if _should_keep_diagnosis(diagnosis, faults):
        if diagnosis.finding:
            other_faults = [fault for fault in faults if not _is_described(fault, diagnosis)]
            return _append_findings(diagnosis, other_faults if len(faults) > 1 else [], "Also, ")
        if all(fault.is_usual for fault in faults):
            return _append_findings(diagnosis, faults, prefix="In your code, ")
        return diagnosis

    if any(fault.mistake_id == "syntax-error" for fault in faults) or diagnosis.is_root_cause:
        refined = diagnosis  # Its id is the more specific one.
    else:
        refined = build_diagnosis(faults[0].mistake_id if len(faults) == 1 else "several-slips")
    if faults[0].mistake_id == "missing-default":
        refined = build_diagnosis("missing-default")
    refined = refined._replace(finding=faults[0].finding, detail="", error=diagnosis.error)
    return _append_findings(refined, faults[1:], prefix="Also, ")


def _should_keep_diagnosis(diagnosis: Diagnosis, faults: list[Fault]) -> bool:
    """Return whether the message of `diagnosis` says more than the findings of `faults`."""
    if faults[0].mistake_id == "missing-default":
        return False
    if diagnosis.advice.id in PRECISE_ERROR_IDS:
        return any(_is_described(fault, diagnosis) for fault in faults)
    if diagnosis.advice.id == "printed-not-returned":
        return len(faults) == 1 and _is_described(faults[0], diagnosis)
    if diagnosis.advice.id in _SIDE_EFFECT_IDS and not diagnosis.finding:
        return False
    return diagnosis.is_root_cause


def _is_described(fault: Fault, diagnosis: Diagnosis) -> bool:
    """Return whether `fault` is on the line that raised, or on one that `diagnosis` highlights."""
    raising_frames = diagnosis.error.frames[-1:] if diagnosis.error else []
    described_spans = [] if diagnosis.caption else diagnosis.highlights
    return any(
        span.contains_start_of(highlight)
        for span in [*raising_frames, *described_spans]
        for highlight in fault.highlights
    )


def _append_findings(diagnosis: Diagnosis, faults: list[Fault], prefix: str) -> Diagnosis:
    """Return `diagnosis` with a sentence for each of `faults`. The first starts with `prefix`."""
    for finding in dict.fromkeys(fault.finding for fault in faults):
        diagnosis = add_sentence(diagnosis, f"{prefix}{finding}.")
        prefix = "Also, "
    return diagnosis
