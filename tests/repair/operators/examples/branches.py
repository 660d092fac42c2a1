"""Examples of the operators on branches and missing updates."""

from tests.repair.operators.helpers import build_call

EXAMPLES = [
    (
        "replace_if_with_elif",
        "if a: g()\nif b: h()",
        "if a: g()\nelif b: h()",
        "`if b` starts a separate if statement, so it is also tested after the branch for `a`",
    ),
    (
        "replace_elif_with_if",
        "if a: g()\nelif b: h()",
        "if a: g()\nif b: h()",
        "`elif b` is skipped whenever an earlier branch runs, but it must be tested too",
    ),
    (
        "replace_while_with_if",
        "while a: g()",
        "if a: g()",
        "`while a` repeats its body, which should run at most once",
    ),
    (
        "swap_branches",
        "if a: g()\nelif b: h()",
        "if b: h()\nelif a: g()",
        "`a` is tested before `b`, so it takes cases that belong to that branch",
    ),
    (
        "remove_condition",
        "if a: g()",
        "g()",
        "the condition `a` skips code that must run regardless of it",
    ),
    (
        "move_else_to_loop",
        "for i in a:\n  if i: break\n  else: g()",
        "for i in a:\n  if i: break\nelse: g()",
        "`g()` runs as soon as one element fails `i`, before the others have been checked",
    ),
    (
        "move_statement_into_else",
        "if a: g()\nb += 1",
        "if a: g()\nelse:\n    b += 1",
        "`b += 1` also runs when `a` holds, but it should run only otherwise",
    ),
    (
        "add_else_branch",
        "c = 0\nfor i in a:\n  if i: c += 1",
        "c = 0\nfor i in a:\n  if i: c += 1\n  else:\n      c = 0",
        "`if i` has no else branch, so `c` is not reset when it is false",
        build_call(),
    ),
    (
        "normalize_parameter",
        "return g(a)",
        "a = abs(a)\nreturn g(a)",
        "the case where `a` is negative is not handled",
        build_call(a=-1),
    ),
    (
        "normalize_parameter",
        "return g(a)",
        "a = a.lower()\nreturn g(a)",
        "`a` is not converted to lowercase first, so letter case affects the result",
        build_call(a="X"),
    ),
    (
        "update_variable_in_branch",
        "c = 0\nfor i in a:\n  if i > c:\n    g()",
        "c = 0\nfor i in a:\n  if i > c:\n    g()\n    c = i",
        "`c` is not updated in the branch for `i > c`",
    ),
    (
        "repeat_statement_after_loop",
        "for i in a:\n  if i: b.append(c)",
        "for i in a:\n  if i: b.append(c)\nb.append(c)",
        "`b.append(c)` also needs to run once after the last iteration of the loop",
        build_call(),
    ),
]
