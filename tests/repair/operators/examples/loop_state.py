"""Examples of the operators on early exits, the state of a loop, and truth tests."""

from tests.repair.operators.helpers import build_call

EXAMPLES = [
    (
        "exit_if_empty",
        "c = []\nc.pop()",
        "c = []\nif len(c) == 0:\n    return False\nc.pop()",
        "`c.pop()` does not handle the case where `c` is empty",
        build_call(c=[], error=IndexError(), expected=False),
    ),
    (
        "exit_if_negative",
        "for x in a:\n    b -= 1",
        "for x in a:\n    b -= 1\n    if b < 0:\n        return False",
        "the loop does not check whether `b -= 1` makes `b` negative",
        build_call(expected=False),
    ),
    (
        "skip_invalid_call",
        "a.append(b)",
        "if b:\n    a.append(b)",
        "`a.append(b)` also runs when `b` is empty",
        build_call(b=[]),
    ),
    (
        "replace_with_loop_index",
        "for i in range(3): b.append(a[i])",
        "for i in range(3): b.append(i)",
        "the appended value `a[i]` in `b.append(a[i])` is an element, but its index is needed",
        build_call(),
    ),
    (
        "replace_with_loop_index",
        "for i in range(3): return a.index(b)",
        "for i in range(3): return i",
        "`a.index(b)` gives the first occurrence of a value, which is not always the current one",
        build_call(),
    ),
    (
        "reset_variable_before_loop",
        "i = 0\nwhile i < a: i += 1\nwhile i < b: i += 1",
        "i = 0\nwhile i < a: i += 1\ni = 0\nwhile i < b: i += 1",
        "`i` is not reset before `while i < b`, so it keeps its value from the earlier loop",
    ),
    (
        "replace_clear_with_new_list",
        "a.clear()",
        "a = []",
        "`a.clear()` empties the list in place, so it is emptied wherever it has been stored too",
        build_call(a=[]),
    ),
    (
        "add_get_default",
        "return a.get(b)",
        "return a.get(b, 0)",
        "`a.get(b)` has no default, so it gives None for a missing key",
    ),
    (
        "replace_assignment_with_deletion",
        "a[b] = 0",
        "del a[b]",
        "`a[b] = 0` keeps the key in `a`, but the key should be removed",
        build_call(a={}),
    ),
    (
        "replace_truth_test",
        "if not a: return b",
        "if a is None: return b",
        "`not a` treats zero and empty values like None",
        build_call(),
    ),
    (
        "replace_truth_test",
        "if a % 4: return b",
        "if (a % 4) == 0: return b",
        "`a % 4` is true when there is a remainder, not when there is none",
        build_call(),
    ),
    (
        "return_final_condition",
        "c = []\nreturn True",
        "c = []\nreturn len(c) == 0",
        "`return True` is a constant, but the result should depend on a final state",
        build_call(c=[]),
    ),
    (
        "split_returned_sum",
        "return a + b",
        "return a, b",
        "`a + b` concatenates two values that should be returned separately",
        build_call(a=[]),
    ),
    (
        "restrict_to_ties",
        "return a > b or c < d",
        "return a > b or a == b and (c < d)",
        "`c < d` should decide only if both sides of `a > b` are equal",
    ),
    (
        "replace_increment_with_element",
        "for k in a: b += 1",
        "for k in a: b += a[k]",
        "`b += 1` changes `b` by a constant, but the amount should come from the data",
        build_call(a={}),
    ),
]
