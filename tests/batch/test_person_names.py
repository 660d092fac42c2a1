"""Normalizing the names of people and groups."""

import pytest

from grader.batch.person_names import (
    is_concatenated_name,
    normalize_group_name,
    normalize_name,
    put_first_name_first,
    split_name,
)


def test_split_name_drops_case_accents_and_apostrophes():
    assert split_name("Oisín O’Brien-Müller") == ["oisin", "obrien", "muller"]


def test_normalized_name_ignores_word_order():
    assert normalize_name("Okafor, Céline") == "celine okafor"


def test_normalized_group_name_keeps_word_order_and_symbols():
    assert normalize_group_name('Team "B/A"_2+') == "teamba2+"


@pytest.mark.parametrize(
    ("text", "expected"), [("delacruzana", True), ("anadelacruz", True), ("cruzdelaana", False)]
)
def test_concatenated_name_is_a_rotation_of_the_words(text, expected):
    assert is_concatenated_name(text, "Ana de la Cruz") is expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Okafor, Amara", "Amara Okafor"), ("Bo Kim", "Bo Kim"), ("Kim, Bo, Jr", "Kim, Bo, Jr")],
)
def test_only_a_name_with_one_comma_is_reordered(name, expected):
    assert put_first_name_first(name) == expected
