"""Examples of the operators on the position of a statement."""

EXAMPLES = [
    (
        "move_statements",
        "while a:\n  c = 0\n  c += 1",
        "c = 0\nwhile a:\n  c += 1",
        "`c = 0` is inside the loop, so it resets on every iteration",
    ),
    (
        "move_statements",
        "while a:\n  a -= 1\n  return a",
        "while a:\n  a -= 1\nreturn a",
        "`return a` is inside the loop, so the function returns in the first iteration",
    ),
    (
        "move_statements",
        "c = 0\nwhile a:\n  c += 1",
        "while a:\n  c = 0\n  c += 1",
        "`c = 0` is outside the loop `while a`, so `c` is not reset between iterations",
    ),
    (
        "move_statements",
        "while a:\n  a -= 1\ng(a)",
        "while a:\n  a -= 1\n  g(a)",
        "`g(a)` is outside the loop `while a`, so it runs only once",
    ),
    (
        "move_statements",
        "while a:\n  while b:\n    b -= 1\n    a -= 1",
        "while a:\n  while b:\n    b -= 1\n  a -= 1",
        "`a -= 1` is inside the inner loop, so it runs on every iteration instead of once "
        "after the loop",
    ),
    (
        "move_statements",
        "while a:\n  if b: continue\n  return a",
        "while a:\n  if b: continue\nreturn a",
        "`return a` is inside the loop, so the function can return before the loop has finished",
    ),
    (
        "move_statements",
        "if a:\n  g(a)\n  h(b)",
        "if a:\n  g(a)\nh(b)",
        "`h(b)` is inside `if a`, so it runs only when that condition holds, "
        "but it must run regardless",
    ),
    (
        "move_statements",
        "if a:\n  g(a)\nelse:\n  g(b)\n  h(b)",
        "if a:\n  g(a)\nelse:\n  g(b)\nh(b)",
        "`h(b)` runs only when the condition of `if a` is false",
    ),
    (
        "move_statements",
        "b.append(a)\na -= 1",
        "a -= 1\nb.append(a)",
        "`b.append(a)` runs before `a` is updated",
    ),
    (
        "move_statements",
        "return a\na += 1",
        "a += 1\nreturn a",
        "`return a` comes before `a += 1`, so it can skip that statement",
    ),
]
