"""report.html: the class statistics, for the instructor."""

from grader.batch.exports.anonymizer import Anonymizer
from grader.batch.exports.next_steps import NextStep
from grader.batch.exports.statistics import ClassStatistics
from grader.batch.person_names import has_distinct_id
from grader.batch.run_plan import RunPlan
from grader.escaping import escape_control_characters
from grader.reporting.html import get_template

# The common mistakes get a card each, and the others one line.
_MIN_COMMON_MISTAKE_COUNT = 3
_MAX_COMMON_MISTAKE_COUNT = 8


def render_report(
    plan: RunPlan, statistics: ClassStatistics, *, notes: list[str], next_steps: list[NextStep]
) -> str:
    mistakes = statistics.rank_mistakes()
    shared_count = sum(len(mistake.learners) > 1 for mistake in mistakes)
    common_count = min(max(shared_count, _MIN_COMMON_MISTAKE_COUNT), _MAX_COMMON_MISTAKE_COUNT)
    learners = statistics.learners
    return get_template("report.html").render(
        title=plan.key.title,
        statistics=statistics,
        next_steps=next_steps,
        common_mistakes=mistakes[:common_count],
        rare_mistakes=mistakes[common_count:],
        has_id_column=any(has_distinct_id(learner.id, learner.name) for learner in learners),
        has_submitted_column=any(learner.submitted_at or learner.is_late for learner in learners),
        notes=[escape_control_characters(note) for note in notes],
        anonymizer=_build_anonymizer(plan),
    )


def _build_anonymizer(plan: RunPlan) -> Anonymizer:
    """Return an Anonymizer that knows the words of the course and the names of the class."""
    course_texts = [reference.source for reference in plan.key.references.values()]
    for exercise in plan.key.required_exercises:
        stub_path = plan.course.get_stub_path(f"{exercise.name}.py")
        if stub_path.exists():
            course_texts.append(stub_path.read_text("utf-8", "replace"))
    learner_names = [
        name
        for learner in plan.roster.learners
        for name in (learner.id, learner.name, *learner.aliases)
    ]
    return Anonymizer(course_texts, learner_names)
