"""Examples of the operators on constants and variables."""

EXAMPLES = [
    ("replace_number", "return a * 3", "return a * 7", "the factor `3` in `a * 3` is too small"),
    (
        "replace_number",
        "c = 1\nfor i in a: c += i",
        "c = 0\nfor i in a: c += i",
        "the initial value `1` of `c` is too large",
    ),
    (
        "replace_number",
        "return a ** 3",
        "return a ** 2",
        "the exponent `3` in `a ** 3` is too large",
    ),
    (
        "replace_number",
        "return a / -2",
        "return a / -3",
        "the divisor `-2` in `a / -2` has the wrong value",
    ),
    (
        "replace_number",
        "return a.sum(axis=0)",
        "return a.sum(axis=1)",
        "`a.sum(axis=0)` works along the wrong axis",
    ),
    (
        "replace_default_number",
        "def f(a, b=5): pass",
        "def f(a, b=7): pass",
        "the default value `5` differs from the one in the exercise",
    ),
    (
        "convert_float_to_integer",
        "return 2.0",
        "return 2",
        "the returned value `2.0` is a float, but an integer is needed",
    ),
    (
        "replace_number_with_variable",
        "return a / 3",
        "return a / b",
        "the parameter `b` is never used, and is missing from `a / 3`",
    ),
    (
        "replace_initial_value",
        "c = 0",
        "c = g(a)",
        "the value `0` assigned to `c` should be computed from the input",
    ),
    (
        "replace_extremum_with_number",
        "c = min(a)",
        "c = -7",
        "`min(a)` depends on the data, but a fixed number is needed",
    ),
    (
        "replace_variable",
        "return a + 1",
        "return b + 1",
        "the parameter `b` is never used, and is missing from `a + 1`",
    ),
    (
        "replace_variable",
        "return missing",
        "return a",
        "`missing` is not defined (did you mean `a`?)",
    ),
    (
        "replace_variable",
        "c = a + b\nreturn a",
        "c = a + b\nreturn c",
        "the returned value `a` is the wrong variable",
    ),
    (
        "replace_variable",
        "for i in a: b.append(a)",
        "for i in a: b.append(i)",
        "the appended value `a` in `b.append(a)` is the wrong variable: it never changes in "
        "the loop `for i in a`",
    ),
    (
        "replace_variable",
        "return a.get(b) + a[a]",
        "return a.get(b) + a[b]",
        "the key `a` in `a[a]` is the wrong variable",
    ),
    (
        "replace_variable",
        "b = a + 1",
        "a = a + 1",
        "`b = a + 1` assigns to the wrong variable, `b`",
    ),
    (
        "replace_variable_with_number",
        "return a / missing",
        "return a / 2",
        "`missing` is not defined",
    ),
    (
        "replace_parameter_with_expression",
        "while b: g(a)\nreturn b[-1]",
        "while b: g(b[-1])\nreturn b[-1]",
        "the argument `a` in `g(a)` is the wrong value: it never changes in the loop `while b`",
    ),
    (
        "replace_with_iteration_counter",
        "for i in a:\n  for j in b:\n    g(i + j)",
        "so_far = -1\nfor i in a:\n  for j in b:\n    so_far += 1\n    g(so_far)",
        "`i + j` does not count the total number of iterations of the nested loops",
    ),
    (
        "rename_shadowing_variable",
        "sum = sum(a)\nreturn sum",
        "my_sum = sum(a)\nreturn my_sum",
        "`sum = sum(a)` makes `sum` a variable, which hides the function of that name",
    ),
]
