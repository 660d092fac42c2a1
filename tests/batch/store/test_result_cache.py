"""The result cache gives the result that was saved, or none, whatever the damage."""

import pytest

from grader.batch.store.result_cache import open_result_cache
from grader.errors import UserError
from tests.batch.helpers import (
    build_grading_result,
)

RESULT = build_grading_result(J=4, dJ=2)


@pytest.fixture
def cache_path(tmp_path):
    """The path of a cache that has RESULT for ana, under the input digest "current"."""
    path = tmp_path / "journal.sqlite"
    with open_result_cache(path) as cache:
        cache.save_result("ana", "current", RESULT)
    return path


def test_result_is_found_only_for_its_learner_and_inputs(cache_path):
    with open_result_cache(cache_path) as cache:
        assert cache.read_result("ana", "current") == RESULT
        assert not cache.has_result("ana", "changed")
        assert not cache.has_result("bao", "current")


def test_flipped_bit_in_a_row_never_changes_the_result(cache_path):
    with open_result_cache(cache_path) as cache:
        (data,) = cache.connection.execute("select result from grades").fetchone()
        miss_count = 0
        for index in range(len(data)):
            damaged_data = bytearray(data)
            damaged_data[index] ^= 1
            cache.connection.execute("update grades set result = ?", (damaged_data,))
            if cache.has_result("ana", "current"):
                assert cache.read_result("ana", "current") == RESULT
            else:
                miss_count += 1
    assert miss_count > 0


@pytest.mark.parametrize(
    ("original", "replacement"),
    [
        (b"SQLite format", b"Not a sqlite!"),
        (b"result blob", b"resulx blob"),
        (b"CREATE TABLE", b"CREATE \xff\xfeBLE"),
    ],
    ids=["header", "column name", "schema"],
)
def test_damaged_database_is_rebuilt(original, replacement, cache_path):
    cache_path.write_bytes(cache_path.read_bytes().replace(original, replacement))
    with open_result_cache(cache_path) as cache:
        assert not cache.has_result("ana", "current")
        cache.save_result("ana", "current", RESULT)
        assert cache.has_result("ana", "current")


def test_second_run_is_locked_out_and_does_not_rebuild_the_cache(cache_path):
    with open_result_cache(cache_path) as cache:
        with pytest.raises(UserError, match="Another run"), open_result_cache(cache_path):
            pass
        assert cache.read_result("ana", "current") == RESULT
