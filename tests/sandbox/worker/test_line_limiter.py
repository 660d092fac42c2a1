"""A line limit ends every kind of loop in monitored code, and affects no other code."""

import pytest

from grader.sandbox.worker.monitoring.line_limiter import LineLimiter, LineLimitExceeded


@pytest.fixture
def limiter():
    limiter = LineLimiter()
    yield limiter
    limiter.disable()


def define_monitored_function(limiter, source):
    code = compile(source, "hw.py", "exec")
    limiter.enable([code])
    namespace = {}
    exec(code, namespace)
    return namespace["f"]


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(9999):\n        pass",
        "for _ in range(9999): pass",
        "return [0 for _ in range(9999)]",
        "return sum(0 for _ in range(9999))",
        "return f()",
        "for _ in range(9999):\n        try:\n            x = 1\n        except: pass",
    ],
)
def test_limit_ends_a_long_call(limiter, body):
    function = define_monitored_function(limiter, f"def f():\n    {body}")
    limiter.start_call(102)
    with pytest.raises(LineLimitExceeded):
        function()
    assert limiter.finish_call() == 0


def test_only_lines_of_monitored_code_are_counted(limiter):
    function = define_monitored_function(limiter, "def f(g):\n    g()\n    return 1")
    limiter.start_call(10)
    function(lambda: [0 for _ in range(99)])
    assert limiter.finish_call() == 8


def test_disabled_limiter_counts_nothing(limiter):
    function = define_monitored_function(limiter, "def f():\n    return 1")
    limiter.disable()
    limiter.start_call(10)
    function()
    assert limiter.finish_call() == 10
