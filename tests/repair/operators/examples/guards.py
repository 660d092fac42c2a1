"""Examples of the operators on guards and comparisons."""

from tests.repair.operators.helpers import build_call

EXAMPLES = [
    (
        "add_guard",
        "return a[0]",
        "if len(a) == 0:\n    return None\nreturn a[0]",
        "the case where `a` is empty is not handled",
        build_call(a=[]),
    ),
    (
        "add_guard",
        "'Doc.'\nreturn 1 / a",
        "'Doc.'\nif a == 0:\n    return 0\nreturn 1 / a",
        "the case where `a` is zero is not handled",
        build_call(a=0, expected=0),
    ),
    (
        "add_emptiness_term",
        "return b < a[0]",
        "return len(a) == 0 or (b < a[0])",
        "the condition `b < a[0]` does not handle the case where `a` is empty",
        build_call(a=[]),
    ),
    (
        "add_bound_check",
        "while a[b] < 1: b += 1",
        "while b < len(a) and (a[b] < 1): b += 1",
        "`a[b]` is read without checking that the index is within `a`",
        build_call(error=IndexError("x")),
    ),
    (
        "add_bound_check",
        "return a.get(0, {})[b] > 1",
        "return b in a.get(0, {}) and (a.get(0, {})[b] > 1)",
        "`a.get(0, {})[b]` is read without checking that the key exists",
        build_call(error=KeyError("x")),
    ),
    (
        "add_bound_check",
        "return a[b - 1] > 1",
        "return b > 0 and (a[b - 1] > 1)",
        "`a[b - 1]` is the last element when `b` is 0",
        build_call(a=[1]),
    ),
    (
        "add_none_check",
        "c = None\nreturn a > c",
        "c = None\nreturn c is None or (a > c)",
        "the condition `a > c` does not handle the case where `c` is still None",
    ),
    (
        "swap_conditions",
        "return a[b] and b < 2",
        "return b < 2 and a[b]",
        "`a[b]` is evaluated before `b < 2`, which should guard it",
    ),
    (
        "replace_emptiness_test",
        "return a is None",
        "return len(a) == 0",
        "`a is None` does not detect an empty string",
        build_call(a=""),
    ),
    (
        "limit_range_to_length",
        "return range(b)",
        "return range(min(b, len(a)))",
        "the case where `b` exceeds the length of `a` is not handled",
        build_call(a=[1], b=3),
    ),
    (
        "distribute_comparison",
        "return a == 1 or 2",
        "return a == 1 or a == 2",
        "`2` in `a == 1 or 2` is not compared with anything, so only its own truth value is tested",
    ),
    (
        "distribute_comparison",
        "return a or b == 1",
        "return a == 1 or b == 1",
        "`a` in `a or b == 1` is not compared with anything, so only its own truth value is tested",
    ),
    (
        "distribute_comparison",
        "return a.get(0, {}) == 1 or b",
        "return a.get(0, {}) == 1 or a.get(0, {}) == b",
        "`b` in `a.get(0, {}) == 1 or b` is not compared with anything, so only its own truth "
        "value is tested",
    ),
    (
        "transform_both_sides",
        "return a > b",
        "return len(a) > len(b)",
        "`a > b` compares the values, but it should compare their lengths",
        build_call(a="x"),
    ),
    (
        "add_condition_term",
        "return a == 1",
        "return (a == 1) and a != b",
        "the condition `a == 1` is not strict enough: it needs a further requirement",
        build_call(a=1, b=2),
    ),
    (
        "add_tie_break",
        "return a[1] > b[1]",
        "return (a[1] > b[1]) or a[1] == b[1] and a[0] < b[0]",
        "`a[1] > b[1]` does not break ties between equal values",
        build_call(),
    ),
    (
        "compare_with_tolerance",
        "return a == 1",
        "return abs(a - 1) < b",
        "`a == 1` compares two values directly, instead of their difference with `b`",
        build_call(b=0.1),
    ),
]
