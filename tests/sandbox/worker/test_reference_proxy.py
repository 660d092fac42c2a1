"""A ReferenceProxy behaves like the reference function that it calls."""

import pytest

from grader.models.answer_key import Reference
from grader.sandbox.worker.references import NonDataCall, ReferenceProxy, ReferenceServer


def build_proxy(source):
    server = ReferenceServer({"f": Reference(source, {"solution": source})})
    return ReferenceProxy("f", server.handle_request)


def test_proxy_raises_the_references_exception():
    with pytest.raises(ZeroDivisionError):
        build_proxy("def f(x):\n    return 1 / x")(0)


def test_proxy_applies_the_references_mutations():
    values = [2, 1]
    build_proxy("def f(values):\n    values.sort()")(values)
    assert values == [1, 2]


def test_proxy_does_not_cache_a_random_reference():
    proxy = build_proxy("import random\ndef f():\n    return random.random()")
    assert proxy() != proxy()


def test_proxy_rejects_a_result_that_is_not_data():
    with pytest.raises(NonDataCall):
        build_proxy("def f():\n    return lambda: 1")()
