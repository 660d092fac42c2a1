"""The names of graded code: "function", "Class" or "Class.method"."""

MISSPELLED_CONSTRUCTORS = ("init", "_init_", "__init", "__init_", "_init__", "__int__", "__innit__")


def get_top_level_name(name: str) -> str:
    """Return the name that a module binds: "Class" for "Class.method", and otherwise `name`."""
    return name.partition(".")[0]


def get_method_name(name: str) -> str:
    """Return "method" for "Class.method", and otherwise an empty string."""
    return name.partition(".")[2]


def get_short_name(name: str) -> str:
    """Return the name that follows `def` or `class`."""
    return name.rpartition(".")[2]


def is_special_name(name: str) -> bool:
    """Return whether `name` is like `__len__`, which Python calls implicitly."""
    return name.startswith("__") and name.endswith("__")
