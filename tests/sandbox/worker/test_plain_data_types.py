"""Which types the encoding of reference calls preserves, and which it rejects."""

from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pytest

from grader.sandbox.worker.plain_data import NotPlainDataError, decode_value, encode_value


@pytest.mark.parametrize(
    "value",
    [
        [1, 2.5, True, None, "é", b"x", -(10**30)],
        (np.float64(1), np.int8(2), np.bool_(True), np.str_("a")),
        {"a": {1}, (1, 2): frozenset({3})},
        [np.arange(6, dtype=np.float32).reshape(2, 3).T, np.empty((0, 2)), np.array(1.5)],
        [range(1, 9, 2), deque([1]), Counter("aab"), Fraction(1, 3), Decimal("0.1"), 1j],
    ],
)
def test_plain_data_keeps_its_types(value):
    data = msgspec.msgpack.encode(encode_value(value))
    assert repr(decode_value(msgspec.msgpack.decode(data))) == repr(value)


@pytest.mark.parametrize("value", [len, [object()], np.array([None]), iter([])])
def test_objects_are_not_plain_data(value):
    with pytest.raises(NotPlainDataError):
        encode_value(value)


def test_object_array_is_not_decoded():
    with pytest.raises(ValueError, match="dtype"):
        decode_value(["array", "|O", [1], bytes(8)])
