"""Decides what a run will grade, before any file in the output directory is changed."""

from dataclasses import dataclass
from functools import cached_property

from grader.batch import regrade_policy
from grader.batch.digests import hash_value
from grader.batch.learner import Learner
from grader.batch.lms import get_platform
from grader.batch.lms.platform import Gradebook, Platform
from grader.batch.options import GradeOptions
from grader.batch.overrides.reader import read_override_files
from grader.batch.overrides.rubric import Rubric
from grader.batch.roster import Roster, build_roster
from grader.batch.store.assignment_store import AssignmentStore
from grader.batch.submission_spool import SubmissionSpool
from grader.config import Settings
from grader.course import Course
from grader.environment import describe_environment_change, get_environment
from grader.models.answer_key import AnswerKey


@dataclass
class RunPlan:
    """The validated inputs of a run."""

    options: GradeOptions
    course: Course
    settings: Settings
    course_key: AnswerKey  # Of the whole course, as it is stored.
    key: AnswerKey  # With the settings applied.
    environment: dict[str, str]  # The versions of Python and the libraries.
    platform: Platform
    roster: Roster  # Everyone who will be on record, with their overrides and gradebook entries.
    rubric: Rubric
    download_ids: set[str]  # The learners in this run's download.
    change_causes: list[str]  # What has changed for every learner since the last run.
    notes: list[str]  # For the instructor.

    @cached_property
    def shared_input_digest(self) -> str:
        """The digest of what every learner's grading result depends on."""
        return hash_value((self.key, self.environment))

    def get_input_digest(self, learner: Learner) -> str:
        """Return the digest of everything that the grading result of `learner` depends on."""
        return self.shared_input_digest + learner.submission_id


def plan_run(
    options: GradeOptions,
    store: AssignmentStore,
    spool: SubmissionSpool,
    *,
    course: Course,
    settings: Settings,
    gradebook: Gradebook | None,
) -> RunPlan:
    """Join the download in `spool` with the state in `store`. Raise UserError if they conflict."""
    course_key, key_notes = store.load_current_key(course, options.seed, settings.apply_to_limits())
    key = settings.apply_to_key(course_key)
    state = store.state

    request = regrade_policy.RegradeRequest(
        options=options,
        key=key,
        learners=spool.learners,
        gradebook_column=gradebook.column if gradebook else "",
        settings_path=settings.path,
    )
    regrade_policy.require_same_assignment(request, store)
    learners, merge_notes = regrade_policy.merge_learners(request, state)

    platform_name = spool.platform_name
    if options.add and state.platform_name:
        platform_name = state.platform_name
    overrides = read_override_files(store.directory, key)
    roster = build_roster(
        learners, platform_name, gradebook, overrides.entries_by_typed_id, state.learners
    )
    notes = [*key_notes, *merge_notes, *spool.notes, *overrides.notes, *roster.notes]

    change_causes = []
    if Settings(store.settings_path).values != settings.values:
        change_causes.append("changed settings")
    if state.key_fingerprint != course_key.fingerprint:
        change_causes.append("another version of the kit or the course")
    environment = get_environment(settings.imports)
    if environment_change := describe_environment_change(state.environment, environment):
        change_causes.append(environment_change)
        notes.append(f"All submissions were regraded, because this run has {environment_change}.")

    return RunPlan(
        options=options,
        course=course,
        settings=settings,
        course_key=course_key,
        key=key,
        environment=environment,
        platform=get_platform(platform_name),
        roster=roster,
        rubric=overrides.rubric,
        download_ids={learner.id for learner in spool.learners},
        change_causes=change_causes,
        notes=notes,
    )
