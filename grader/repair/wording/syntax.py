"""Findings about text that Python cannot parse."""

from grader.repair.fragment import ByteRange
from grader.repair.wording import FindingArguments

# By the inserted token. `{0}` is the code of the line, and `{1}` that code up to the insertion.
MISSING_TOKEN_TEMPLATES = {
    ":": "a colon is missing after {1}",
    ")": "a parenthesis is never closed in {0}",
    "]": "a square bracket is never closed in {0}",
    ",": "a comma is missing after {1}",
    " *": "a multiplication operator is missing after {1}",
    '"': "a string has no closing quotation mark in {0}",
}


def get_indentation_template(old_indent: str, new_indent: str) -> str:
    """Return the template for a line, `{}`, whose indentation the edit changes."""
    if old_indent and new_indent and ("\t" in old_indent) != ("\t" in new_indent):
        return "the indentation of {} does not match its block: one uses tabs, the other spaces"
    if len(new_indent) > len(old_indent):
        return "{} is not indented enough"
    return "{} is indented too far"


def get_token_template(old_text: str, new_text: str) -> str:
    """Return the template for the token `{0}` in the line `{1}`, which the edit replaces."""
    if not new_text:
        if old_text in ("(", ")"):
            return "{1} has an unmatched parenthesis"
        return "{1} has an extra {0}"
    if new_text == f"({old_text}":
        return "an opening parenthesis is missing in {1}"
    if new_text == ")":
        return "{1} has {0} where a parenthesis needs to be closed"
    if old_text == "=":
        return "{0} in {1} is an assignment, but a comparison is needed"
    return "{0} in {1} is not Python syntax"


def describe_pasted_character(character: str, byte_range: ByteRange) -> FindingArguments:
    """Describe the non-ASCII `character` at `byte_range`, without quoting it if it is invisible."""
    if not character.isprintable():
        return ("a line contains an invisible space character that is not valid in Python",)
    return "{} is a typographic character that is not valid in Python", byte_range
