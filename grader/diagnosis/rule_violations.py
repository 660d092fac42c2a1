"""Words the CodeRules of a function, and the ways in which a submission breaks them."""

from grader.diagnosis.messages import Diagnosis, build_finding
from grader.models.case_results import TestRun
from grader.models.code_rules import CodeRules, ForbiddenUse, RowLoop
from grader.models.submission import SourceSpan, Submission
from grader.phrases import join_phrases
from grader.repair.findings import quote_code


def describe_rules(rules: CodeRules) -> str:
    """Return the sentences that tell a learner the rules in advance."""
    sentences = []
    if rules.forbidden_names:
        names = _join_alternatives([name.text for name in rules.forbidden_names])
        sentences.append(f"It must not use {names}.")
    if rules.scaling_probes:
        names = _join_alternatives([probe.parameter for probe in rules.scaling_probes])
        sentences.append(f"It must be vectorized, with no Python loop over the rows of {names}.")
    return " ".join(sentences)


def diagnose_violation(
    test_run: TestRun, definition_span: SourceSpan, submission: Submission
) -> Diagnosis:
    """Return the diagnosis of a `test_run` that `failed_by_rule`."""
    if test_run.forbidden_use:
        return _diagnose_forbidden_use(test_run.forbidden_use, definition_span, submission)
    assert test_run.row_loop
    return _diagnose_row_loop(test_run.row_loop, submission)


def _diagnose_forbidden_use(
    use: ForbiddenUse, definition_span: SourceSpan, submission: Submission
) -> Diagnosis:
    forbidden_name = quote_code(use.forbidden_text)
    if use.used_name == use.forbidden_text.rpartition(".")[2]:
        used_text = f"{forbidden_name}, which is forbidden here"
    else:
        used_text = f"{quote_code(use.used_name)}, and {forbidden_name} is forbidden here"
    span = use.span or definition_span
    diagnosis = build_finding(
        "forbidden-name",
        f"{_quote_span(span, submission)} uses {used_text}",
        [span],
        "A function that breaks this rule earns no points.",
    )
    return diagnosis._replace(is_root_cause=True, caption=f"{use.forbidden_text} is forbidden")


def _diagnose_row_loop(loop: RowLoop, submission: Submission) -> Diagnosis:
    diagnosis = build_finding(
        "not-vectorized",
        describe_row_loop(loop, submission),
        [loop.span],
        "This function must be vectorized.",
    )
    return diagnosis._replace(is_root_cause=True, caption="this repeats for each row")


def describe_row_loop(loop: RowLoop, submission: Submission) -> str:
    """Return a clause that quotes the line of `loop`, with its run counts."""
    probe = loop.probe
    counts = []
    if loop.small_run_count:
        counts.append(f"{loop.small_run_count:,} times for {probe.small_row_count:,} rows")
    if loop.large_run_count:
        bound = "at least " if loop.is_truncated else ""
        counts.append(f"{bound}{loop.large_run_count:,} times for {probe.large_row_count:,} rows")
    return (
        f"{_quote_span(loop.span, submission)} loops over the rows of "
        f"{quote_code(probe.parameter)}: it ran {', and '.join(counts)}"
    )


def _join_alternatives(names: list[str]) -> str:
    """Return text such as "`a`, `b` or `c`"."""
    return join_phrases(map(quote_code, names), "or")


def _quote_span(span: SourceSpan, submission: Submission) -> str:
    line = "".join(submission.get_lines(span)[:1])
    return quote_code(line[span.start_column : span.end_column or None].strip())
