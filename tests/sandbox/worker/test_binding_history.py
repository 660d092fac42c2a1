"""The earlier values of a module's globals."""

import numpy as np
import pytest

from grader.sandbox.worker.binding_history import BindingHistory


def build_history(*assignments):
    """Return a history with one version, counted from 1, for each dictionary in `assignments`."""
    history = BindingHistory({})
    for values in assignments:
        history.namespace.update(values)
        history.record_bindings(set(values))
    return history


@pytest.mark.parametrize(
    ("version", "expected"), [(0, {"rate": 1}), (1, {"rate": 1}), (2, {"rate": 2}), (3, {})]
)
def test_earlier_value_is_returned_only_if_the_name_was_rebound_later(version, expected):
    history = build_history({"rate": 1, "size": 5}, {"rate": 2}, {"rate": 3})
    assert history.find_earlier_values(version, {"rate", "size"}) == expected


def test_binding_the_same_object_again_is_not_a_rebinding():
    values = []
    assert build_history({"values": values}, {"values": values}).rebound_names == set()


def test_shadowed_builtin_is_an_earlier_value():
    history = build_history({}, {"sum": 0})
    assert history.find_earlier_values(1, {"sum"}) == {"sum": sum}


@pytest.mark.parametrize(
    "large_value", [bytes(2_000_000), np.empty(200_000)[:1]], ids=["bytes", "view"]
)
def test_large_value_is_dropped_when_it_is_replaced(large_value):
    history = build_history({"data": large_value}, {"data": None})
    assert history.find_earlier_values(1, {"data"}) == {}
