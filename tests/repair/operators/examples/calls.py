"""Examples of the operators on calls and signatures."""

EXAMPLES = [
    (
        "replace_called_function",
        "return g(a)",
        "return h(a)",
        "`g` is the wrong function to call here",
    ),
    (
        "replace_called_function",
        "return missing(a)",
        "return g(a)",
        "`missing` is not defined (did you mean `g`?)",
    ),
    (
        "replace_library_name",
        "return np.sum(a)",
        "return np.mean(a)",
        "`np.sum(a)` gives a sum, but the code needs a mean",
    ),
    (
        "replace_library_name",
        "return a.copy",
        "return a.copy()",
        "the method `a.copy` is never called, because it has no parentheses",
    ),
    (
        "replace_library_name",
        "a.append(b)",
        "a.extend(b)",
        "`a.append(b)` adds its argument as one element, instead of adding each element",
    ),
    (
        "replace_library_name",
        "return min(a)",
        "return max(a)",
        "`min(a)` gives the minimum, but the code needs the maximum",
    ),
    (
        "remove_call",
        "return abs(a)",
        "return a",
        "`abs` should not be applied to `a`: it removes the sign",
    ),
    (
        "remove_call",
        "return a.sum()",
        "return a",
        "`sum` should not be applied to `a`: it adds up the elements",
    ),
    (
        "pass_variable_to_function",
        "return 2 * a",
        "return 2 * g(a)",
        "the factor `a` in `2 * a` is used directly, but it needs to be passed to one of "
        "your functions first, which this code never calls",
    ),
    (
        "pass_result_to_function",
        "return a + b",
        "return g(a + b)",
        "the returned value `a + b` is used directly, but it needs to be passed to one of "
        "your functions first, which this code never calls",
    ),
    (
        "call_on_each_element",
        "return g(a)",
        "return [g(item) for item in a]",
        "`g` is called once with all of `a`, not once for each element",
    ),
    (
        "remove_positional_argument",
        "return g(a, b)",
        "return g(a)",
        "`g(a, b)` has an extra argument, `b`",
    ),
    (
        "remove_keyword_argument",
        "return np.sum(a, axis=0)",
        "return np.sum(a)",
        "`np.sum(a, axis=0)` should not have the argument `axis=0`",
    ),
    (
        "remove_keyword_argument",
        "return a.sum(axis=0)",
        "return a.sum()",
        "`a.sum(axis=0)` should not have the argument `axis=0`",
    ),
    (
        "add_axis_argument",
        "return a.sum()",
        "return a.sum(axis=1)",
        "`a.sum()` does not specify which axis to work along",
    ),
    (
        "add_dtype_argument",
        "return np.array(a)",
        "return np.array(a, dtype=float)",
        "`np.array(a)` takes its element type from its input, but floats are needed",
    ),
    (
        "add_positional_argument",
        "return g(a, scale=2)",
        "return g(a, b, scale=2)",
        "the parameter `b` is never used, and is missing from `g(a, scale=2)`",
    ),
    (
        "add_plot_x_argument",
        "plt.plot(b)",
        "plt.plot(a, b)",
        "`plt.plot(b)` is missing the x coordinates",
    ),
    (
        "restore_parameters",
        "def f(b, a=2): pass",
        "def f(a, b=1): pass",
        "the parameters `b, a=2` differ from those in the exercise",
    ),
    (
        "restore_defaults",
        "def f(a, b): pass",
        "def f(a, b=1): pass",
        "the parameter `b` is missing the default value that the exercise gives it",
    ),
    (
        "remove_positional_argument",
        "return a.split(' ')",
        "return a.split()",
        "`a.split(' ')` splits only at the exact separator `' '`, not at every run of whitespace",
    ),
    ("remove_call", "return round(a, b)", "return b", "`round` should not be applied to `b`"),
    ("remove_call", "return g(a)", "return a", "`g` should not be applied to `a`"),
    (
        "pass_result_to_function",
        "g(b)\nreturn a",
        "g(b)\nreturn g(a)",
        "the returned value `a` is used directly, but it needs to be passed to one of your "
        "functions first",
    ),
]
