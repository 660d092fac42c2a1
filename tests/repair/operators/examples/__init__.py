"""Examples of the repair operators. The tests read `EXAMPLES` from every module here.

A row has an operator name, a source, one of its mutated sources, and that mutation's finding.
A source that does not start with `def` is the body of `def f(a, b):`.
A row may end with `build_call(...)`, which states the variables, the error and the expected result
of the failed call. Without it, the code uses arrays and raised a NameError for `missing`.
"""
