"""DataFrames and Series keep their labels, values and dtypes as plain data."""

import msgspec
import numpy as np
import pandas as pd
import pytest

from grader.models.result_encoding import encode_result
from grader.models.value_text import format_value
from grader.models.values import (
    Argument,
    UnsupportedArgumentError,
    Value,
    decode_argument,
    encode_argument,
)
from grader.sandbox.worker.calls import is_mutated
from grader.sandbox.worker.plain_data import decode_value, encode_value

DATES = pd.to_datetime(["2020-01-01 00:00:00.5", None, "2021-06-01 12:00:00.0"])
FRAME = pd.DataFrame(
    {
        "int": [1, 2, 2**60 + 1],
        "float": [0.1, np.nan, np.inf],
        "small": np.array([0.1, 2, 3], dtype="float32"),
        "bool": [True, False, True],
        "str": ["a", None, "c"],
        "nullable": pd.array([1, None, 3], dtype="Int64"),
        "flag": pd.array([True, None, False], dtype="boolean"),
        "category": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        "bin": pd.cut([1, 15, 99], [0, 10, 20]),
        "date": DATES,
        "local": DATES.tz_localize("Europe/Paris"),
        "duration": DATES - DATES[0],
        "month": DATES.to_period("M"),
        "mixed": [1, "a", np.nan],
    },
    index=pd.Index(["x", "y", "x"], name="id"),
)
TABLES = [
    FRAME,
    FRAME.iloc[:0],
    FRAME.set_index(["category", "date"]),
    FRAME.groupby("bool")[["float"]].agg(["min", "max"]),
    FRAME["category"],
    pd.DataFrame([[1, 2]], columns=["a", "a"]),
    pd.DataFrame(index=[3, 4]),
    pd.Series([1.5, 2.5]),
]


@pytest.mark.parametrize("table", TABLES, ids=range(len(TABLES)))
def test_table_survives_each_encoding(table):
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(encode_argument(table)), type=Argument)
    decoded_tables = [
        decode_argument(stored),
        decode_argument(encode_argument({"nested": table}))["nested"],
        decode_value(msgspec.msgpack.decode(msgspec.msgpack.encode(encode_value(table)))),
    ]
    assert_equal = (
        pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    )
    for decoded in decoded_tables:
        assert_equal(decoded, table, check_exact=True)
    assert not is_mutated(stored, decoded_tables[0])


def test_nested_argument_is_a_short_expression():
    argument = encode_argument((pd.DataFrame({"a": [1.5, None]}), pd.Series(["x"])))
    assert argument.source == "(pd.DataFrame({'a': [1.5, np.nan]}), pd.Series(['x']))"


def test_argument_with_other_objects_is_rejected():
    with pytest.raises(UnsupportedArgumentError, match="this Series cannot be an argument"):
        encode_argument(pd.Series([[1], [2]]))


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize(
    "statement",
    [
        "frame['new'] = 1",
        "frame.iloc[0, 0] = 5",
        "frame.dropna(inplace=True)",
        "frame.rename(columns=str.upper, inplace=True)",
        "frame.reset_index(drop=True, inplace=True)",
        "frame['bool'] = frame['bool'].astype(int)",
    ],
)
def test_mutation_is_detected(statement):
    argument = encode_argument(FRAME)
    frame = decode_argument(argument)
    exec(statement, {"frame": frame})
    assert is_mutated(argument, frame)


def test_reply_with_unequal_lengths_is_invalid():
    reply = msgspec.to_builtins(encode_result(pd.Series([1, 2])))
    reply["columns"][0]["cells"].pop()
    with pytest.raises(msgspec.ValidationError):
        msgspec.msgpack.decode(msgspec.msgpack.encode(reply), type=Value)


@pytest.mark.parametrize(
    "table, text",
    [
        (pd.Series([1.5, None], index=["a", "b"]), "Series([1.5, nan], index=['a', 'b'])"),
        (pd.DataFrame({"a": range(9)}), "DataFrame({'a': [0, 1, 2, 3, 4, 5, ...]}) (9 rows)"),
    ],
)
def test_text_is_abbreviated(table, text):
    assert format_value(encode_result(table)) == text
