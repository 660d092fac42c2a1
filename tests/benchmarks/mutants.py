"""Applies the repair operators to correct answers, and lists the edits that pass: mutants.py [SET]

A survivor is either equivalent code or a sign of a missing test case.
"""

import sys

from grader.answer_key.cache import load_public_key
from grader.sandbox.sandbox import Sandbox
from tests.helpers import ROOT, SOLUTIONS, Answer, read_labelled_answers
from tests.repair.mutation_testing import find_surviving_mutations


def read_correct_answers(set_name=None):
    """Return the corrected versions in a labelled set, or the solutions."""
    if set_name is None:
        return [Answer(name, "solution", source) for name, source in SOLUTIONS.items()]
    return [
        Answer(answer.function, answer.label, answer.fixed_source)
        for answer in read_labelled_answers(set_name)
    ]


def main():
    key = load_public_key(ROOT)
    total_count = 0
    survivor_count = 0
    with Sandbox(key.limits) as sandbox:
        for answer in read_correct_answers(*sys.argv[1:]):
            tried_count, survivors = find_surviving_mutations(key, sandbox, answer)
            total_count += tried_count
            survivor_count += len(survivors)
            print(answer)
            for survivor in survivors:
                print(f"    {survivor.mistake_id}: {' / '.join(survivor.diff_lines)}")
    print(f"{survivor_count} of {total_count} edits survive")


if __name__ == "__main__":
    main()
