"""`grader grade`: from a download to every file in the output directory."""

# These are needed only when the workers have exited, so they do not add to the peak memory.
__lazy_modules__ = ["grader.batch.exports.summary", "grader.batch.exports.writer"]

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
from msgspec.structs import replace

from grader.batch.download import Download, read_download
from grader.batch.exports.summary import format_class_summary, format_learner_details
from grader.batch.exports.writer import write_exports
from grader.batch.gradebook import read_gradebook
from grader.batch.grading_result import GradingResult, build_empty_result
from grader.batch.learner import Learner
from grader.batch.learner_summary import LearnerSummary
from grader.batch.lms.platform import Gradebook
from grader.batch.options import GradeOptions
from grader.batch.roster import build_roster, find_learner
from grader.batch.run_plan import RunPlan, plan_run
from grader.batch.store.assignment_store import (
    AssignmentStore,
    get_stored_settings_path,
    open_store,
)
from grader.batch.store.document_store import collect_document_ids
from grader.batch.store.state import AssignmentState
from grader.batch.submission_spool import (
    SubmissionSpool,
    guard_download,
    load_submission,
    spool_download,
)
from grader.batch.worker_pool import GradingPool, open_grading_pool
from grader.config import SETTINGS_FILE_NAME, Settings
from grader.course import find_course
from grader.errors import InternalError, UserError
from grader.reporting.styled_line import StyledLine


class CommandResult(NamedTuple):
    """What the command prints, and what decides its exit status."""

    lines: list[StyledLine]
    fault_count: int = 0  # The submissions on which the grader itself failed.


def grade_class(options: GradeOptions) -> CommandResult:
    """Grade the download `options.submissions` into the output directory `options.out`."""
    start_time = time.monotonic()
    _validate_options(options)
    course = find_course(Path.cwd()).require_outside(options.submissions)
    settings = Settings(_select_settings_path(options))
    gradebook = read_gradebook(options.gradebook, options.column) if options.gradebook else None
    with (
        open_grading_pool(settings.imports, options.trusted) as pool,
        spool_download(options.submissions, options.out, is_late_work=options.add) as spool,
        open_store(options.out) as store,
    ):
        plan = plan_run(
            options, store, spool, course=course, settings=settings, gradebook=gradebook
        )
        # No file has been changed so far, and nothing that follows refuses the run.
        _save_inputs(plan, store, spool)
        uncached_learners = _find_uncached_learners(plan, store)
        faults = _grade_into_cache(uncached_learners, plan, store, pool)
        pool.close()
        grading_results = (
            faults.get(learner.id) or _load_grading_result(learner, plan, store)
            for learner in plan.roster.learners
        )
        exports = write_exports(plan, store, grading_results)
        state = _build_next_state(plan, store.state, exports.statistics.learners)
        store.commit_run(state, settings.path)
    lines = format_class_summary(
        plan,
        exports,
        graded_count=len(uncached_learners) - len(faults),
        fault_count=len(faults),
        elapsed_seconds=time.monotonic() - start_time,
    )
    return CommandResult(lines, len(faults))


def grade_one_learner(options: GradeOptions) -> CommandResult:
    """Grade the learner `options.only` as the last run did, and change no stored result."""
    course = find_course(Path.cwd()).require_outside(options.submissions)
    gradebook = read_gradebook(options.gradebook, options.column) if options.gradebook else None
    with guard_download(options.submissions):
        download = read_download(options.submissions, options.out)
    with open_store(options.out) as store:
        default_path = store.settings_path if store.state.grades else Path(SETTINGS_FILE_NAME)
        settings = Settings(options.settings or default_path)
        with open_grading_pool(settings.imports, options.trusted) as pool:
            learner, data = _load_one_learner(
                options, store, download=download, gradebook=gradebook
            )
            course_key = store.stored_key
            if course_key is None or options.seed not in (None, course_key.seed):
                course_key, _ = store.load_current_key(
                    course, options.seed, settings.apply_to_limits()
                )
                store.save_key(course_key)
            key = settings.apply_to_key(course_key)
            results = dict(pool.grade_submissions(key, [(learner.id, data)], worker_count=1))
        recorded_grade = store.state.grades.get(learner.id)
    grading_result = results[learner.id]
    if grading_result.fault:
        raise InternalError(grading_result.fault)
    return CommandResult(
        format_learner_details(key, learner, grading_result.result, recorded_grade=recorded_grade)
    )


def _validate_options(options: GradeOptions) -> None:
    if (options.column or options.overwrite_grades) and not options.gradebook:
        raise UserError("--column and --overwrite-grades need --gradebook.")
    if options.add and options.replace:
        raise UserError("Choose one of --add and --replace.")


def _select_settings_path(options: GradeOptions) -> Path:
    """Return --settings, or else the working directory's settings, or else the last run's."""
    if options.settings:
        return options.settings
    if Path(SETTINGS_FILE_NAME).exists():
        return Path(SETTINGS_FILE_NAME)
    return get_stored_settings_path(options.out)


def _save_inputs(plan: RunPlan, store: AssignmentStore, spool: SubmissionSpool) -> None:
    """Store the answer key, empty override files, and the submissions that count."""
    store.begin_run(plan.course_key)
    store.prepare_override_files(plan.key)
    submission_ids = {learner.submission_id for learner in plan.roster.learners}
    for submission_id, compressed_data in spool.read_compressed(submission_ids):
        store.submissions.save_compressed(submission_id, compressed_data)
    document_ids = collect_document_ids(plan.roster.learners)
    for document_id, compressed_data in spool.documents.read_compressed(document_ids):
        store.documents.save_compressed(document_id, compressed_data)


def _find_uncached_learners(plan: RunPlan, store: AssignmentStore) -> list[Learner]:
    return [
        learner
        for learner in plan.roster.learners
        if learner.submission_id
        and not store.cache.has_result(learner.id, plan.get_input_digest(learner))
    ]


def _grade_into_cache(
    learners: list[Learner], plan: RunPlan, store: AssignmentStore, pool: GradingPool
) -> dict[str, GradingResult]:
    """Grade `learners` and cache their results. Return those that have a fault, by learner id."""
    if not learners:
        return {}
    input_digests = {learner.id: plan.get_input_digest(learner) for learner in learners}
    results = pool.grade_submissions(
        plan.key,
        (
            (learner.id, store.submissions.read_encoded(learner.submission_id))
            for learner in learners
        ),
        worker_count=min(plan.options.job_count, len(learners)),
    )
    faults = {}
    with (
        closing(results),
        click.progressbar(
            results, length=len(learners), label="Grading", file=sys.stderr, show_pos=True
        ) as progress_bar,
    ):
        for learner_id, result in progress_bar:
            if result.fault:  # It is not cached, so the next run retries it.
                faults[learner_id] = result
            else:
                store.cache.save_result(learner_id, input_digests[learner_id], result)
    return faults


def _load_grading_result(learner: Learner, plan: RunPlan, store: AssignmentStore) -> GradingResult:
    if learner.submission_id:
        return store.cache.read_result(learner.id, plan.get_input_digest(learner))
    if learner.is_absent:
        return build_empty_result()
    return store.state.retained_results.get(learner.id) or build_empty_result()


def _build_next_state(
    plan: RunPlan, state: AssignmentState, grades: list[LearnerSummary]
) -> AssignmentState:
    """Return `state` as it is once the run in `plan` has produced `grades`."""
    gradebook = plan.roster.gradebook
    return replace(
        state,
        platform_name=plan.platform.name,
        gradebook_column=gradebook.column if gradebook else state.gradebook_column,
        key_fingerprint=plan.course_key.fingerprint,
        learners=plan.roster.learners,
        environment=plan.environment,
        grades={grade.id: grade for grade in grades},
        retained_results={
            learner.id: state.retained_results[learner.id]
            for learner in plan.roster.learners
            if learner.id in state.retained_results and not learner.submission_id
        },
        has_complete_upload_history=True,
    )


def _load_one_learner(
    options: GradeOptions,
    store: AssignmentStore,
    *,
    download: Download,
    gradebook: Gradebook | None,
) -> tuple[Learner, bytes]:
    """Return the learner `options.only` and their encoded submission. Late work has priority."""
    stored_learners = store.state.learners
    download_ids = {learner.id for learner in download.learners}
    candidates = download.learners + [
        stored
        for stored in stored_learners
        if stored.submission_id and stored.id not in download_ids
    ]
    roster = build_roster(candidates, download.platform, gradebook, {}, stored_learners)
    learner = find_learner(roster.learners, options.only or "")
    if learner.submission_id:
        return learner, store.submissions.read_encoded(learner.submission_id)
    with guard_download(options.submissions):
        learner, data = load_submission(learner)
    for stored in stored_learners:
        if stored.id == learner.id and stored.has_superseded(learner):
            return stored, store.submissions.read_encoded(stored.submission_id)
    return learner, data
