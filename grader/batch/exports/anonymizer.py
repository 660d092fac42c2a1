"""Masks whatever in a learner's code could identify them, for a report that is projected.

Broken code cannot be tokenized, and a name can be anywhere. So text in strings is dropped where it
can be recognized, and elsewhere only words that are known to be harmless are kept.
"""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from grader.models.grade import CodeListing

_COMMENT = re.compile(r"\s*#.*")
_STRING = re.compile(r"""(['"])((?:\\.|(?!\1).)*)(\1|$)""")
_HARMLESS_STRING = re.compile(
    r"[-+]?(?:inf|infinity|nan)|[^\w]*[bgrcmykw]?[ox]?[^\w]*", re.IGNORECASE
)
_TOKEN = re.compile(r"(?P<number>\d[\d_]*(?:\.\d*)?(?:e[-+]?\d+)?)(?!\w)|[\w\x80-\U0010ffff]+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_CAPITALIZED_WORD = re.compile(r"[A-Z][a-z]")
_MAX_SIGNIFICANT_DIGITS = 4  # A longer number may be a student id.
_MIN_AFFIX_LENGTH = 2
_MIN_NUMERIC_ID_LENGTH = 3
_LIBRARY_OBJECTS = (builtins, np, np.linalg, np.random, np.ndarray, list, dict, set, str)
_COMMON_NAMES = """np numpy math plt matplotlib pyplot ax plot scatter color label idx tmp temp val
res arr err grad pred prev curr lr num""".split()


class Anonymizer:
    """Keeps Python's and NumPy's names, and the words of the course that are nobody's name."""

    def __init__(self, course_texts: Iterable[str], learner_names: Iterable[str]) -> None:
        library_names = (name for owner in _LIBRARY_OBJECTS for name in dir(owner))
        self._python_names = {*keyword.kwlist, *library_names, *_COMMON_NAMES}
        self._name_words = {word for name in learner_names for word in _split_words(name)}
        # A platform may join a name's words, so a prefix or suffix may be a name too.
        name_affixes = {
            affix
            for word in self._name_words
            for length in range(_MIN_AFFIX_LENGTH, len(word))
            for affix in (word[:length], word[-length:])
        }
        known_words = _split_words(" ".join([*course_texts, *self._python_names]))
        self._harmless_words = set(known_words) - self._name_words - name_affixes

    def anonymize_listing(self, listing: CodeListing) -> CodeListing:
        """Return `listing` without comments, and with a placeholder for each unknown word."""
        placeholders: dict[str, str] = {}

        def mask_token(match: re.Match[str]) -> str:
            if self._is_harmless(match):
                return match[0]
            return placeholders.setdefault(match[0], f"hidden{len(placeholders) + 1}")

        def mask_text(text: str) -> str:
            return _TOKEN.sub(mask_token, _COMMENT.sub("", _STRING.sub(_mask_string, text)))

        lines = listing.text.split("\n")
        masked_text = "\n".join(map(mask_text, lines))
        highlights = []
        for line_number, start, end in listing.highlights:
            line = lines[line_number - listing.first_line]
            masked_start = len(mask_text(line[:start]))
            masked_end = len(mask_text(line[:end]))
            highlights.append((line_number, masked_start, masked_end))
        return replace(listing, location="", text=masked_text, highlights=highlights)

    def _is_harmless(self, token: re.Match[str]) -> bool:
        if token["number"]:
            if len(token[0]) >= _MIN_NUMERIC_ID_LENGTH and token[0] in self._name_words:
                return False
            return len(re.sub(r"\D", "", token[0]).strip("0")) <= _MAX_SIGNIFICANT_DIGITS
        if token[0] in self._python_names:
            return True
        return not _CAPITALIZED_WORD.search(token[0]) and all(
            word in self._harmless_words or _is_short_symbol(word)
            for word in _split_words(token[0])
        )


def _mask_string(match: re.Match[str]) -> str:
    """Keep a string only if it is a number such as "-inf", or a plot's format."""
    opening_quote, content, closing_quote = match.groups()
    return match[0] if _HARMLESS_STRING.fullmatch(content) else f"{opening_quote}...{closing_quote}"


def _split_words(text: str) -> list[str]:
    """Return the lower-case words of `text`, without accents, split at underscores and capitals."""
    decomposed_text = unicodedata.normalize("NFKD", text)
    letters = (character for character in decomposed_text if not unicodedata.combining(character))
    return [word.casefold() for word in _WORD.findall("".join(letters))]


def _is_short_symbol(word: str) -> bool:
    return bool(re.fullmatch(r"[a-zα-ω]|\d{1,2}", word))
