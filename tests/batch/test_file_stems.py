"""File names made from untrusted learner ids."""

import re

import pytest

from grader.batch.file_stems import build_file_stems


@pytest.mark.parametrize("name", ["ana", "007", "Céline O.Brien", "a+b@example.org", "x" * 50])
def test_safe_name_is_its_own_stem(name):
    assert build_file_stems([name]) == {name: name}


@pytest.mark.parametrize(
    "name", ["con", "LPT1.txt", "../up", ".hidden", "dot.", "a|b", "x" * 51, ""]
)
def test_unsafe_name_becomes_a_prefix_and_a_hash(name):
    assert re.fullmatch(r"\w{0,40}~[0-9a-f]{12}", build_file_stems([name])[name])


@pytest.mark.parametrize("names", [["ana", "Ana"], ["a/b", "a|b"], ["\u00e9", "e\u0301"]])
def test_similar_names_get_stems_that_differ_in_more_than_case(names):
    assert len({stem.casefold() for stem in build_file_stems(names).values()}) == 2
