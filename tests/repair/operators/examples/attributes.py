"""Examples of the operators on `self` and its attributes."""

from tests.repair.operators.helpers import build_call


def build_method_call(error=None, **value_by_variable):
    fields = {"is_method": True, "attribute_names": ["total", "count"]}
    return build_call(error=error, **value_by_variable) | fields


def build_method(*lines):
    return "def f(self, a):" + "".join(f"\n    {line}" for line in lines)


EXAMPLES = [
    (
        "add_self_parameter",
        "def f(a):\n    return a",
        build_method("return a"),
        "the def line of `f` has no parameter for `self`",
        build_method_call(),
    ),
    (
        "rename_constructor",
        "def _init_(self):\n    self.total = 0",
        "def __init__(self):\n    self.total = 0",
        "`_init_` is never called, because it is not named `__init__`",
        build_method_call(),
    ),
    (
        "add_self_prefix",
        build_method("total = a"),
        build_method("self.total = a"),
        "`total` is a local variable, which is lost when the method returns, not an attribute",
        build_method_call(),
    ),
    (
        "replace_attribute",
        build_method("return self.totl"),
        build_method("return self.total"),
        "the name of the attribute `self.totl` differs from the one that is used elsewhere",
        build_method_call(),
    ),
    (
        "replace_attribute_with_variable",
        build_method("return self.a"),
        build_method("return a"),
        "`self.a` is not the value that is needed there",
        build_method_call(),
    ),
    (
        "replace_value_with_attribute",
        build_method("return a / 2"),
        build_method("return a / self.count"),
        "`2` is used where an attribute is needed",
        build_method_call(),
    ),
    (
        "add_attribute_operand",
        build_method("return self.total"),
        build_method("return ((self.total) / self.count)"),
        "`self.total` leaves out one of the instance's attributes",
        build_method_call(**{"self.count": 2}),
    ),
    (
        "add_return_self",
        build_method("self.total = a"),
        build_method("self.total = a", "return self"),
        "`f` ends without returning the instance",
        build_method_call(),
    ),
    (
        "add_attribute_assignment",
        build_method("self.total = a"),
        build_method("self.total = a", "self.count = a"),
        "`f` leaves an attribute unset",
        build_method_call(AttributeError("'Mean' object has no attribute 'count'")),
    ),
]
