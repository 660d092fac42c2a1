"""The two exceptions that end a command without a grade, and common messages for them."""

__lazy_modules__ = ["difflib"]

import difflib
from collections.abc import Iterable

_MAX_LISTED_CHOICE_COUNT = 20


class UserError(Exception):
    """An error that the user can fix. The message names the cause and the next action."""


class InternalError(Exception):
    """A failure of the grader itself. It must never result in a score of zero for a learner."""


class CourseWarning(UserWarning):
    """A risk in a course's files that does not stop the build. The message names file and line."""


def require_supported_format(path: object, format_version: int, max_version: int) -> None:
    """Raise UserError if the file at `path` has a `format_version` above `max_version`."""
    if format_version > max_version:
        raise UserError(f"{path} was made by a newer version of the kit. Upgrade to use it.")


def build_unknown_name_error(kind: str, name: str, choices: Iterable[str]) -> UserError:
    """Return an error that suggests the closest of `choices` to `name`, or else lists them.

    `kind` is the noun for one choice, such as "exercise".
    """
    choices = list(dict.fromkeys(choices))
    if closest_match := find_closest_match(name, choices):
        suggestion = f"Did you mean {closest_match}?"
    else:
        if len(choices) > _MAX_LISTED_CHOICE_COUNT:
            choices = [*choices[:_MAX_LISTED_CHOICE_COUNT], "..."]
        suggestion = f"Choose from: {', '.join(choices)}."
    return UserError(f"There is no {kind} called {name!r}. {suggestion}")


def find_closest_match(
    name: str, choices: Iterable[str], min_similarity: float = 0.6
) -> str | None:
    """Return the choice most similar to `name`, ignoring case, or None if none is similar.

    `min_similarity` is a ratio from 0 to 1, as difflib measures it.
    """
    choice_by_lowercase = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(
        name.lower(), choice_by_lowercase, n=1, cutoff=min_similarity
    )
    return choice_by_lowercase[matches[0]] if matches else None
