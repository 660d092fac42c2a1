"""What a learner's command does before its slow imports. This module must not import NumPy."""

import gc

from grader.sandbox.launcher import prestart_fork_server

_GC_THRESHOLD_OBJECTS = 100_000  # More than the imports create.


def prepare_for_grading() -> None:
    """Start the fork server, and make garbage collection rare: imports leave nothing to free."""
    gc.set_threshold(_GC_THRESHOLD_OBJECTS)
    prestart_fork_server()
