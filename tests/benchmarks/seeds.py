"""Looks for a verdict that depends on the seed: seeds.py COUNT [SET]..."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import chain

from grader.answer_key.cache import build_key, generate_secret_seed
from grader.sandbox.sandbox import Sandbox
from tests.course.test_known_mistakes import find_misdiagnosed_mistakes
from tests.course.test_verdicts import UNDETECTED, grade_answer
from tests.grading.test_fast_paths import UNLABELLED_SETS
from tests.helpers import read_answers
from tests.synthetic_class import ENDLESS


def find_wrong_verdicts(seed):
    """Return the misdiagnosed known mistakes, and the answers with a wrong verdict, on `seed`."""
    key = build_key(seed)
    wrong_verdicts = find_misdiagnosed_mistakes(key)
    with Sandbox(key.limits) as sandbox:
        for set_name in sys.argv[2:] or UNLABELLED_SETS:
            for answer in read_answers(set_name):
                if answer.label in ENDLESS or str(answer) in UNDETECTED:
                    continue
                has_passed = grade_answer(key, sandbox, answer).status == "passed"
                if has_passed != set_name.startswith("right"):
                    wrong_verdicts.append((seed, set_name, str(answer)))
    return wrong_verdicts


def main():
    seeds = [generate_secret_seed() for _ in range(int(sys.argv[1]))]
    with ProcessPoolExecutor() as pool:
        wrong_verdicts = list(chain.from_iterable(pool.map(find_wrong_verdicts, seeds)))
    print(*wrong_verdicts, f"{len(wrong_verdicts)} wrong verdicts on {len(seeds)} seeds", sep="\n")


if __name__ == "__main__":
    main()
