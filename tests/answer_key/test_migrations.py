"""Keys in formats 1 and 2, as releases 0.1.0 and 0.2.0 stored them, convert to the current one."""

import zlib

import pytest

from grader.answer_key.migrations import compute_legacy_fingerprint, is_legacy_check
from grader.answer_key.serialization import read_key
from grader.models.answer_key import TestCase
from grader.models.values import Array, AxesPlaceholder, Formula
from tests.helpers import extract_release_archive


@pytest.fixture(scope="module")
def format_1_key(tmp_path_factory):
    directory = tmp_path_factory.mktemp("release")
    extract_release_archive("0.1.0", directory)
    return read_key(directory / "graded" / "answer.key")


def list_checks(key):
    return [check for function in key.functions + key.final_checks for check in function.checks]


def test_format_1_advice_becomes_three_hints(format_1_key):
    function = format_1_key.get_function("dJ")
    assert len(function.hints) == 3
    assert {len(mistake.advice.hints) for mistake in function.mistakes} == {3}


def test_format_1_reference_includes_the_functions_that_it_calls(format_1_key):
    namespace = {}
    exec(format_1_key.references["gradient_descent"].modules["gradient_descent"], namespace)
    assert namespace["gradient_descent"](0.0, 0.1)[-1] == pytest.approx(2.5, abs=1e-3)


def test_format_2_checks_are_legacy_and_use_their_titles_as_ids(release_0_2_0_directory):
    checks = list_checks(read_key(release_0_2_0_directory / "graded" / "answer.key"))
    assert {is_legacy_check(check) for check in checks} == {True}
    assert [check.id for check in checks] == [check.title for check in checks]


def test_current_checks_are_not_legacy(answer_key):
    assert {is_legacy_check(check) for check in list_checks(answer_key)} == {False}


def test_legacy_fingerprint_is_the_checksum_of_the_repr_in_release_0_2_0():
    case = TestCase([1.5, [Array((0,), b"")], Formula("f"), AxesPlaceholder()], exceeded_size=9)
    legacy_repr = (
        b"[Case(args=[1.5, [Array(shape=(0,), data=b'', integer=False)], Formula(source='f'), "
        b"Canvas()], expected=None, sketch=None, past=9)]"
    )
    assert compute_legacy_fingerprint([case]) == f"legacy:{zlib.crc32(legacy_repr)}"
