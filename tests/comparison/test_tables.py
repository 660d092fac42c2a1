import numpy as np
import pandas as pd
import pytest

from grader.authoring.variants import build_case
from grader.comparison.values import compare_values
from grader.diagnosis.differences import find_difference
from grader.models.result_encoding import encode_result

FRAME = pd.DataFrame({"a": [1, 10**9], "b": [0.1, np.nan], "c": ["u", "v"]}, index=["x", "y"])
VECTOR = np.array([1.0, 2.0])
LABELLED = pd.Series(VECTOR, index=["x", "y"])
DATES = pd.Series(pd.to_datetime(["2020-01-01 10:00:00"]))


def is_accepted(actual, expected):
    return compare_values(encode_result(actual), build_case([], expected, "value").expected)


@pytest.mark.parametrize(
    "actual, expected",
    [
        (FRAME[["c", "b", "a"]], FRAME),
        (FRAME.astype({"a": float, "b": "Float64", "c": "category"}), FRAME),
        (FRAME.assign(b=FRAME["b"] + 1e-12).rename_axis("id"), FRAME),
        (pd.Series([True, False]), pd.Series([1, 0], name="flag")),
        (pd.Series([1, 0]), pd.Series([True, False])),
        (LABELLED, VECTOR),
        (LABELLED > 1, VECTOR > 1),
        (LABELLED.to_frame(), VECTOR),
        (VECTOR, pd.Series(VECTOR)),
        ((LABELLED, 3.0), (VECTOR, 3.0)),
        ((LABELLED, LABELLED), (VECTOR, VECTOR)),
        ((VECTOR, VECTOR), (pd.Series(VECTOR), pd.Series(VECTOR))),
        ([FRAME, LABELLED], (FRAME, VECTOR)),
        ({"w": LABELLED}, {"w": VECTOR}),
        (FRAME.columns, ["a", "b", "c"]),
        (FRAME["c"].unique(), ["u", "v"]),
        (FRAME["c"], ["u", "v"]),
    ],
)
def test_equivalent_result_is_accepted(actual, expected):
    assert is_accepted(actual, expected)


@pytest.mark.parametrize(
    "actual, expected, text",
    [
        (FRAME.rename(columns={"a": "A"}), FRAME, "missing the column 'a', and has the extra"),
        (FRAME.reset_index(drop=True), FRAME, "has another index"),
        (FRAME.iloc[:1], FRAME, "has 1 row, not 2: it is missing the row label 'y'"),
        (FRAME.iloc[::-1], FRAME, "has its rows in another order"),
        (FRAME.fillna(0), FRAME, "has 0.0 in the column 'b' in the row labelled 'y', not nan"),
        (FRAME.assign(a=[1, 10**9 + 1]), FRAME, "in the column 'a'"),
        (FRAME.astype({"a": str}), FRAME, "has '1' in the column 'a'"),
        (DATES.astype(str), DATES, "has the dtype str, not datetime64"),
        (LABELLED.to_frame(), LABELLED, "is a DataFrame, not a Series"),
        (VECTOR, LABELLED, "not Series("),
        (
            (LABELLED, pd.Series(VECTOR)),
            (LABELLED, LABELLED),
            "at index 1 of the result has another",
        ),
    ],
)
def test_difference_is_named(actual, expected, text):
    assert not is_accepted(actual, expected)
    difference = find_difference(encode_result(actual), encode_result(expected))
    assert text in difference.format_clause("the result")
