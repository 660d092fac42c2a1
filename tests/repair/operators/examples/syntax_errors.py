"""Examples of the operators on syntax errors."""

EXAMPLES = [
    (
        "resolve_merge_conflicts",
        "def f(a, b):\n<<<<<<< HEAD\n  return a\n=======\n  return b\n>>>>>>> main",
        "def f(a, b):\n  return b",
        "`<<<<<<< HEAD` marks a Git merge conflict that is not resolved",
    ),
    (
        "replace_pasted_characters",
        "return a − b²",
        "return a - b**2",
        "`−` is a typographic character that is not valid in Python",
    ),
    ("reindent_line", "c = a\n return c", "c = a\nreturn c", "`return c` is indented too far"),
    ("insert_token", "if a\n  return b", "if a:\n  return b", "a colon is missing after `if a`"),
    ("insert_token", "return g(a", "return g(a)", "a parenthesis is never closed in `return g(a`"),
    (
        "replace_token",
        "return a && b",
        "return a and b",
        "`&&` in `return a && b` is not Python syntax",
    ),
    ("replace_token", "return g(a))", "return g(a)", "`return g(a))` has an unmatched parenthesis"),
    (
        "replace_token",
        "if a = b: pass",
        "if a == b: pass",
        "`=` in `if a = b: pass` is an assignment, but a comparison is needed",
    ),
    (
        "translate_notation",
        "return 2a",
        "return 2 * a",
        "a multiplication operator is missing after `2`",
    ),
]
