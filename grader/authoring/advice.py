"""Parses the advice in the docstrings of checks and mistakes, and keeps it for reuse by id."""

import inspect

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.specs import Variant
from grader.diagnosis.messages import load_catalog
from grader.models.answer_key import Advice

_advice_by_id: dict[str, Advice] = {}  # The first advice that was declared with each id.
_advice_by_variant: dict[Variant, Advice] = {}


def resolve_advice(name: str, text: str = "") -> Advice:
    """Return the advice whose id is `name`, with hyphens for underscores.

    The first line of `text` is its summary, and each further line is a hint. If `text` is blank,
    the result is earlier advice with that id, or else the entry in the general catalog.
    """
    advice_id = convert_to_advice_id(name)
    if lines := split_nonblank_lines(text):
        advice = Advice(advice_id, summary=lines[0], hints=lines[1:])
        if advice.hints:
            _advice_by_id.setdefault(advice_id, advice)
        return advice
    if existing_advice := _advice_by_id.get(advice_id) or load_catalog().get(advice_id):
        return existing_advice
    raise CourseDefinitionError(
        f"{name} needs a docstring that says what it does, such as: ignores case."
    )


def resolve_mistake_advice(variant: Variant, name: str, default_hints: tuple[str, ...]) -> Advice:
    """Return the advice in the docstring of `variant`, with `default_hints` if it has no hints.

    An empty `name` defaults to that of `variant`. A variant that several graded functions share
    keeps the advice that it got first.
    """
    advice = _advice_by_variant.get(variant)
    if advice is None:
        advice = resolve_advice(name or variant.__name__, inspect.getdoc(variant) or "")
    if not advice.hints:
        advice = Advice(advice.id, advice.summary, default_hints)
    _advice_by_id.setdefault(advice.id, advice)
    _advice_by_variant[variant] = advice
    return advice


def convert_to_advice_id(name: str) -> str:
    return name.replace("_", "-")


def split_nonblank_lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
