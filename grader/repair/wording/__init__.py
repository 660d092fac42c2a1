"""Chooses the finding of an edit where it depends on the situation.

A `describe_*` function returns the arguments of `Edit.with_finding`: a template and its subjects.
A template may number its fields, as in `{1}`, to reorder or omit subjects.

A finding is shown only for a verified patch. It may state what that proves and name the missing
operation, but it never shows replacement code. It must be true for every input of its operator.
"""

from grader.repair.fragment import Subject

type FindingArguments = tuple[str, *tuple[Subject, ...]]
