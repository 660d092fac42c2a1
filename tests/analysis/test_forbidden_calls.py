"""Finding a forbidden call in the source of a function."""

import pytest

from grader.analysis.forbidden_calls import find_forbidden_call
from grader.models.code_rules import ForbiddenName
from grader.models.submission import SourceFile, SourceSpan, Submission


@pytest.mark.filterwarnings("error")
def test_invalid_escape_sequence_causes_no_warning():
    code = 'def solve(items):\n    print("\\d")\n    return sorted(items)'
    submission = Submission([SourceFile("hw.py", [code])])
    names = [ForbiddenName(text="sorted", path="builtins.sorted")]
    use = find_forbidden_call(submission, SourceSpan(0, 0, 1, 3), names)
    assert use.span.first_line == 3
