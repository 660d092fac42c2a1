"""What `sandbox` sends to `worker_main`, apart from the messages of `grader.sandbox.protocol`."""

from msgspec import Struct


class WorkerSetup(Struct, frozen=True):
    """What a Web Worker prepares once, and keeps for all later sessions."""

    memory_mb: int
    modules: frozenset[str] = frozenset()  # Importing these early only saves time.
    data_files: dict[str, bytes] = {}
