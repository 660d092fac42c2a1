"""The entry point of submission_option.start. It is installed as `grader_kit_startup`.

Every Python process in the environment imports this module, so it imports only `sys` eagerly.
It is imported before pytest, which would warn of that without the marker PYTEST_DONT_REWRITE.
"""

import sys


def join_submission_option() -> None:
    """Rewrite `pytest --submission PATH` as `--submission=PATH` in `sys.argv`."""
    if "--submission" in getattr(sys, "argv", ()):
        import pytest_grader_kit

        pytest_grader_kit.join_submission_option()
