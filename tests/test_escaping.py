"""Escaping of untrusted text."""

import pytest

from grader.escaping import escape_control_characters


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("é θ 和", "é θ 和"),
        ("\x1b[2J\r\n", r"\x1b[2J\r\n"),
        ("\u202e\u2066\u2028\ud800", r"\u202e\u2066\u2028\ud800"),
    ],
)
def test_only_control_characters_are_escaped(text, escaped):
    assert escape_control_characters(text) == escaped


def test_keep_newlines_keeps_no_other_control_character():
    assert escape_control_characters("a\r\nb", keep_newlines=True) == "a\\r\nb"
