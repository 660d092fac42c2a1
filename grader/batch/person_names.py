"""Normalizes the names of people and groups, so that different spellings compare equal."""

import re
import unicodedata

_APOSTROPHE_PATTERN = re.compile("['’]")
_WORD_PATTERN = re.compile(r"[^\W_]+")  # Letters and digits.
# Whitespace, underscores, and what a platform drops from a group's name to name its directory.
_DROPPED_CHARACTER_PATTERN = re.compile(r"""[\s_&<>"`|':\\/*?]""")


def split_name(name: str) -> list[str]:
    """Return the case-folded words of `name`, without accents or apostrophes."""
    decomposed = unicodedata.normalize("NFKD", name)
    unaccented = "".join(char for char in decomposed if not unicodedata.combining(char))
    return _WORD_PATTERN.findall(_APOSTROPHE_PATTERN.sub("", unaccented.casefold()))


def normalize_name(name: str) -> str:
    """Return the sorted words of `name`: "Okafor, Céline" gives "celine okafor"."""
    return " ".join(sorted(split_name(name)))


def normalize_group_name(name: str) -> str:
    """Return `name` without case or _DROPPED_CHARACTER_PATTERN. Word order is significant."""
    return _DROPPED_CHARACTER_PATTERN.sub("", unicodedata.normalize("NFC", name).casefold())


def is_concatenated_name(text: str, name: str) -> bool:
    """Return whether `text` is a rotation of the words of `name`, ignoring spaces.

    "okaforamara" is one for "Amara Okafor".
    """
    words = split_name(name)
    rotations = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return "".join(split_name(text)) in rotations


def put_first_name_first(name: str) -> str:
    """Return "Amara Okafor" for "Okafor, Amara", and a `name` in any other form unchanged."""
    if name.count(", ") != 1:
        return name
    last_name, first_name = name.split(", ")
    return f"{first_name} {last_name}"


def has_distinct_id(learner_id: str, name: str) -> bool:
    """Return whether there is a `name`, and `learner_id` is more than another spelling of it."""
    return bool(name) and not is_concatenated_name(learner_id, name)
