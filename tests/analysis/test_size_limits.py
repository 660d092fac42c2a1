"""Finding a size limit among a function's statements and their dependencies."""

import pytest

from grader.analysis.size_limits import NO_LIMIT, UNKNOWN_LIMIT, SizeLimitFinder


def find_limit(*statement_texts):
    return SizeLimitFinder(statement_texts).find_max_limit(list(statement_texts), "f", 1)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return x[:9]", NO_LIMIT),
        ("return x[:10]", 10),
        ("return x[: 5 << 3]", 40),
        ("return x + 0.05", UNKNOWN_LIMIT),
        ("return x.astype('int8')", UNKNOWN_LIMIT),
        ("return x[: pow(2, 9)]", UNKNOWN_LIMIT),
        ("return zip(x, plt.cm.tab10.colors)", UNKNOWN_LIMIT),
        ("print(x[:500])", NO_LIMIT),
        ("plt.scatter(x, x, s=200)", NO_LIMIT),
        ("return np.linspace(0, 1, 200)", NO_LIMIT),
        ("return zip(x, np.linspace(0, 1, 200))", 200),
    ],
)
def test_limit_is_the_largest_number_that_can_cap_the_input(body, expected):
    assert find_limit(f"def f(x): {body}") == expected


def test_arithmetic_on_global_constants_is_evaluated():
    assert find_limit("def f(x): return x[: SIDE * SIDE]", "SIDE = 9") == 81


def test_mutable_global_makes_the_limit_unknown():
    assert find_limit("def f(x): return x + buffer", "buffer = []") == UNKNOWN_LIMIT


def test_introspection_anywhere_in_the_submission_makes_the_limit_unknown():
    function = "def f(x): return x"
    finder = SizeLimitFinder([function, "import sys"])
    assert finder.find_max_limit([function], "f", 1) == UNKNOWN_LIMIT


@pytest.mark.parametrize("statement_texts", [[], ["def f(x:"]], ids=["missing", "invalid"])
def test_function_that_cannot_be_analyzed_has_an_unknown_limit(statement_texts):
    assert find_limit(*statement_texts) == UNKNOWN_LIMIT


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return X[:n] * 2.5", NO_LIMIT),
        ("print('-' * 40)", NO_LIMIT),
        ("ax.plot(np.linspace(-1, 6, 141), markersize=12)", NO_LIMIT),
        ("return X[:100]", 100),
        ("return X[-50:]", 50),
        ("return min(n, 2**7)", 128),
        ("k = 8\n    return X[: k * k]", 64),
        ("return X[: int('300')]", 300),
        ("return zip(X, np.linspace(0, 1, 64))", 64),
        ("return n * 0.001 < 1", UNKNOWN_LIMIT),
        ("return np.allclose(X, 0)", UNKNOWN_LIMIT),
        ("return X.astype('uint8')", UNKNOWN_LIMIT),
        ("return X[: pow(9, 3)]", UNKNOWN_LIMIT),
        ("ax.plot(X, alpha=1 - n / 50)", 50),
        ("return 'abcdefghijkl'[n]", 12),
        ("return plt.cm.tab20.colors[n]", UNKNOWN_LIMIT),
        ("return list(CSS4_COLORS)[n]", UNKNOWN_LIMIT),
        ("global LIMIT", UNKNOWN_LIMIT),
        ("import os", UNKNOWN_LIMIT),
    ],
)
def test_limit_ignores_annotations_and_declared_defaults(body, expected):
    source = f"def f(X: list, n: int = 10_000):\n    {body}"
    assert SizeLimitFinder([source]).find_max_limit([source], "f", 2) == expected


def test_default_of_an_extra_parameter_is_a_size_limit():
    source = "def f(X, n=1000, max_iters=500):\n    return min(n, max_iters)"
    assert SizeLimitFinder([source]).find_max_limit([source], "f", 2) == 500


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("g(x, 1)", NO_LIMIT),
        ("g(x, n=1) + g(n=2, x=x)", NO_LIMIT),
        ("g(x)", 500),
        ("g(x, 1) + g(x)", 500),
        ("g(*x)", 500),
        ("g(x, 1) + apply(g, x)", 500),
        ("module.g(x)", 500),
    ],
)
def test_default_of_a_dependency_is_no_limit_if_every_call_overrides_it(expression, expected):
    assert find_limit(f"def f(x): return {expression}", "def g(x, n=500): return x[:n]") == expected


def test_default_of_a_dependency_with_an_import_alias_is_a_limit():
    texts = ["def f(x): return g(x, 1) + h(x)", "def g(x, n=500): return x[:n]"]
    finder = SizeLimitFinder(["from other import g as h", *texts])
    assert finder.find_max_limit(texts, "f", 1) == 500
