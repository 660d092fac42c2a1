"""The boundaries of the encoding of reference arguments and results."""

import enum

import msgspec
import numpy as np
import pytest

from grader.sandbox.worker.plain_data import NotPlainDataError, decode_value, encode_value


def round_trip_value(value):
    return decode_value(msgspec.msgpack.decode(msgspec.msgpack.encode(encode_value(value))))


@pytest.mark.parametrize("value", [2**63 - 1, 2**63, -(2**63), 2**64])
def test_integer_at_the_messagepack_limit_is_unchanged(value):
    assert round_trip_value(value) == value


def test_list_that_starts_with_a_tag_is_still_a_list():
    assert round_trip_value(["tuple", 1]) == ["tuple", 1]


def test_decoded_array_is_writable():
    assert round_trip_value(np.zeros(2)).flags.writeable


@pytest.mark.parametrize(
    "value",
    [enum.IntEnum("Level", "LOW").LOW, np.ma.array([1.0]), np.datetime64("2020-01-01")],
    ids=["int-subclass", "array-subclass", "unlisted-dtype"],
)
def test_type_that_cannot_be_restored_exactly_is_rejected(value):
    with pytest.raises(NotPlainDataError):
        encode_value(value)
