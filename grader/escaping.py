"""Makes untrusted text safe to print."""

import re
import unicodedata

_NOT_PRINTABLE_ASCII = re.compile(r"[^ -~]")
# Unicode categories: control, surrogate, line separator and paragraph separator.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# The embeddings, overrides and isolates, which change the order in which text is displayed.
_BIDIRECTIONAL_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def escape_control_characters(text: str, keep_newlines: bool = False) -> str:
    """Return `text` with a backslash escape for each character that a terminal would interpret."""

    def escape_match(match: re.Match[str]) -> str:
        character = match[0]
        if keep_newlines and character == "\n":
            return character
        is_unsafe = (
            unicodedata.category(character) in _UNSAFE_CATEGORIES
            or character in _BIDIRECTIONAL_CONTROLS
        )
        return character.encode("unicode_escape").decode() if is_unsafe else character

    return _NOT_PRINTABLE_ASCII.sub(escape_match, text)


def remove_memory_addresses(text: str) -> str:
    """Return `text` without the addresses in default reprs, which differ between runs."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def escape_script_json(json_text: str) -> str:
    """Return equivalent JSON that can neither end a <script> element nor start a comment in it."""
    return json_text.replace("</", "<\\/").replace("<!", "\\u003c!")
