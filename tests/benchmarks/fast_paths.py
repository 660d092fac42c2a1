"""Compares final scores with and without the fast paths and annotations: fast_paths.py"""

from concurrent.futures import ProcessPoolExecutor
from itertools import product

from grader.answer_key.cache import load_public_key
from grader.sandbox.sandbox import Sandbox
from tests.grading.test_fast_paths import (
    LABELLED_SETS,
    UNLABELLED_SETS,
    Variant,
    compute_score,
    read_answer_set,
)
from tests.helpers import ROOT

VARIANTS = [Variant(*flags) for flags in product((True, False), repeat=2)]
ANSWERS = [answer for name in UNLABELLED_SETS + LABELLED_SETS for answer in read_answer_set(name)]
SHARD_COUNT = 32


def count_differences(shard_index):
    """Print each answer of one shard whose score depends on the variant, and return how many."""
    key = load_public_key(ROOT)
    difference_count = 0
    with Sandbox(key.limits) as sandbox:
        for answer in ANSWERS[shard_index::SHARD_COUNT]:
            scores = [
                compute_score(key, sandbox, answer, variant, should_search=True)
                for variant in VARIANTS
            ]
            if len(set(scores)) > 1:
                difference_count += 1
                print(answer, scores, flush=True)
    return difference_count


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        difference_count = sum(pool.map(count_differences, range(SHARD_COUNT)))
    print(f"{difference_count} of {len(ANSWERS)} answers differ")
