"""Hypothesis strategies that the property tests of several packages share."""

import numpy as np
from hypothesis import strategies as st

from grader.models.call_result import CallError, CallResult, ErrorKind, PlotSeries
from grader.models.values import Array, ExactValue, MixedCollection

DELIMITER_BYTES = [bytes([byte]) for byte in b'/_,;"\n.-(0']


@st.composite
def corrupt_content(draw, content):
    """Return the text or bytes `content` as bytes, with up to three short slices replaced."""
    replacements = st.binary(max_size=4) | st.sampled_from(DELIMITER_BYTES)
    data = content.encode() if isinstance(content, str) else content
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(data)))
        replacement = draw(replacements)
        end = start + draw(st.integers(0, 9))
        data = data[:start] + replacement + data[end:]
    return data


def _build_constant_array(shape, fill_value):
    return Array.from_numpy(np.full(shape, fill_value))


def _build_plot_series(points):
    return PlotSeries(Array((len(points), 2), Array.from_numpy(points).data))


_FLOATS = st.floats() | st.sampled_from([0.0, 1.0])
_ARRAYS = st.builds(_build_constant_array, st.lists(st.integers(0, 3), max_size=3), _FLOATS)
_RETURN_VALUES = st.one_of(
    st.none(),
    st.text(max_size=3),
    _ARRAYS,
    st.lists(_ARRAYS, max_size=5),
    st.builds(ExactValue, st.text(max_size=3)),
    st.builds(MixedCollection, st.just("dict"), st.lists(_ARRAYS, max_size=2)),
)
_PLOT_SERIES = st.lists(st.tuples(_FLOATS, _FLOATS), max_size=4).map(_build_plot_series)
_CALL_ERRORS = st.builds(
    CallError, st.sampled_from(ErrorKind), exception_type=st.sampled_from(["TypeError", "(", ""])
)
CALL_RESULTS = st.builds(
    CallResult,
    value=_RETURN_VALUES,
    plot_series=st.lists(_PLOT_SERIES, max_size=2),
    mutated_arguments=st.lists(st.integers(-2, 9), max_size=2),
    error=st.none() | _CALL_ERRORS,
)
