"""How often the search repairs and locates a fault, and its CPU time: lines.py SET [COURSE] [-v]

COURSE is a directory of tests/courses/, for answers that are not to the kit's own exercises.
"""

import os
import statistics
import sys
import time
from typing import NamedTuple

from grader.answer_key.cache import load_public_key
from grader.grading.pipeline import SubmissionGrader
from grader.sandbox.sandbox import Sandbox
from tests.helpers import (
    FUNCTION_NAMES,
    ROOT,
    build_answer_submission,
    build_submission,
    load_course_key,
    read_labelled_answers,
)


class Measurement(NamedTuple):
    """What the search did for one answer."""

    has_one_fault: bool
    has_highlight: bool
    is_located: bool  # A highlight is on a line that is labelled as faulty.
    has_verified_patch: bool
    seconds: float


def measure_search(key, sandbox, answer, is_verbose):
    """Return the Measurement for `answer`, or None if it passes every check."""
    if answer.function in FUNCTION_NAMES:
        submission = build_answer_submission(answer)
    else:
        submission = build_submission(hw=answer.source)
    grader = SubmissionGrader(key, submission, sandbox)
    function = key.get_function(answer.function)
    if grader.grade_without_search(function).status == "passed":
        print(f"{answer} passes: {answer.cause}")
        return None
    start_time = time.perf_counter()
    result = grader.grade_function(function)
    seconds = time.perf_counter() - start_time
    lines = [line for listing in result.listings for line, _, _ in listing.highlights]
    if is_verbose:
        print(f"{answer}: {answer.cause}\n    {result.message}")
        print(f"    Faulty lines {answer.faulty_lines}, marked {lines}, {seconds:.2f} s")
        if result.edit_count:
            print(grader.patches[function.name].diff_text)
    return Measurement(
        has_one_fault=answer.fault_count == "one",
        has_highlight=bool(lines),
        is_located=not set(lines).isdisjoint(answer.faulty_lines),
        has_verified_patch=result.edit_count is not None,
        seconds=seconds,
    )


def print_summary(title, measurements):
    _, highlights, locations, patches, times = zip(*measurements, strict=True)
    print(
        f"{title}: {len(measurements)} answers, a verified patch for {sum(patches)}, a labelled "
        f"line for {sum(locations)}, only another line for {sum(highlights) - sum(locations)}. "
        f"Median {statistics.median(times):.3f} s, mean {statistics.mean(times):.3f} s, "
        f"longest {max(times):.2f} s."
    )


def main():
    set_name, *course_names = [argument for argument in sys.argv[1:] if argument != "-v"]
    key = load_course_key(*course_names) if course_names else load_public_key(ROOT)
    # On one CPU, the wall time is the CPU time of the grader and its workers together.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with Sandbox(key.limits) as sandbox:
        measurements = [
            measurement
            for answer in read_labelled_answers(set_name)
            if (measurement := measure_search(key, sandbox, answer, is_verbose="-v" in sys.argv))
        ]
    print_summary("One fault", [each for each in measurements if each.has_one_fault])
    print_summary("All", measurements)


if __name__ == "__main__":
    main()
