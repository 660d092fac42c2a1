"""Code that each repair operator must leave alone."""

import pytest

from tests.repair.operators.helpers import apply_operator, build_call

# Operator name, a source that resembles its example, and optionally the failed call.
COUNTEREXAMPLES = [
    ("swap_operands", "return a + b"),
    ("swap_dot_operands", "return np.dot(a, b)"),
    ("replace_number", "return np.round(a, decimals=3)"),
    ("replace_number", "return a[1]"),
    ("keep_row_axis", "return a.shape[0]"),
    ("remove_subscript", "return np.c_[a, b]"),
    ("replace_division_with_solve", "return 1 / a"),
    ("replace_append_with_insert", "np.append(a)"),
    ("replace_with_break", "return a"),
    ("return_discarded_value", "plt.show()"),
    ("restore_defaults", "def helper(a, b): pass"),
    ("insert_token", "return a"),
    ("add_guard", "return a[0]", build_call(a=[1, 2, 3])),
    ("swap_parameters", "def f(a, b): pass", build_call()),
    ("add_guard", "return b", build_call(a=[])),
    ("add_emptiness_term", "return b < a[0]", build_call(a=[1])),
    ("add_bound_check", "return a[b] < 1", build_call()),
    ("add_none_check", "c = 0\nreturn a > c"),
    ("swap_conditions", "return a[b] and b < 1", build_call()),
    ("replace_emptiness_test", "return a == []", build_call(a=[])),
    ("limit_range_to_length", "return range(b)", build_call(a=[1, 2], b=2)),
    ("distribute_comparison", "return a or b"),
    ("transform_both_sides", "return a > 0", build_call(a=1)),
    ("add_tie_break", "return a[1] >= b[1]", build_call()),
    ("add_tie_break", "return a if a > b else b", build_call()),
    ("compare_with_tolerance", "return a == b", build_call(b=0.1)),
    ("add_final_return", "for i in a: g(i)", build_call(expected=False)),
    ("convert_type", "return a + b", build_call(a=[], b=1)),
    ("convert_assigned_value", "c = a[:]", build_call(error=ValueError("invalid literal: ''"))),
    ("capitalize_keyword", "true = 1\nreturn true"),
    ("add_missing_call", "return sorted(a, key=str.lower)"),
    ("replace_subscript_with_call", "max = a\nreturn max[0]", build_call(error=TypeError("x"))),
    ("replace_method_with_builtin", "return a.size", build_call(error=KeyError("size"))),
    ("replace_in_place_method", "return np.append(a, b)"),
    ("add_string_method", "return len(a)", build_call(a="x")),
    ("add_default_value", "a[b] += 1", build_call(a={})),
    ("replace_item_assignment", "a[b] = 1", build_call(a=[])),
    ("replace_item_assignment", "a[b] = c = 1", build_call(a={})),
    ("add_dictionary_view", "return len(a)", build_call(a={})),
    ("copy_aliased_collection", "c = a\nreturn c", build_call(a=[])),
    ("iterate_over_copy", "for i in a: b.append(i)"),
    ("split_chained_assignment", "a = b = 0"),
    ("replace_initial_extremum", "c = 0\nif a > c: c += 1"),
    ("skip_duplicate", "if b: a.append(b)", build_call()),
    ("swap_simultaneously", "a = 1\nb = 2"),
    ("add_enumerate", "for i, x in a: pass", build_call()),
    ("replace_if_with_elif", "if a: g()\nelse: h()\nif b: g()"),
    ("replace_elif_with_if", "if a: g()\nelse:\n  if b: h()"),
    ("move_else_to_loop", "for i in a:\n  if i: g()\n  else: h()"),
    ("add_else_branch", "if a: g()", build_call()),
    ("allocate_column_vector", "return np.ones((a, b))"),
    ("replace_element_with_extremum", "return a.shape[0]"),
    ("swap_update_symbols", "a = -b"),
]


@pytest.mark.parametrize("row", COUNTEREXAMPLES, ids=lambda row: row[0])
def test_operator_skips_code_that_it_does_not_apply_to(row):
    assert apply_operator(*row) == []
