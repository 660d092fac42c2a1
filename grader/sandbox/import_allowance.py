"""Keeps the time and memory of a worker's imports from being charged to the learner's code.

Learner code can forge the messages that mark an import, so the uncharged time is bounded.
"""

from typing import NamedTuple

MAX_WORKER_SECONDS = 15
MAX_SUBMISSION_SECONDS = 90  # For all the workers of one submission together.
MAX_MEMORY_MB = 2048  # Of address space, for the imports of one worker after its start-up.
_MAX_MEMORY_BYTES = MAX_MEMORY_MB * 2**20


class Usage(NamedTuple):
    """What a worker has used since it started."""

    cpu_seconds: float = 0
    resident_bytes: int = 0
    mapped_bytes: int = 0


class ImportAllowance:
    """The part of one worker's Usage that is not charged. Its imports may take `max_seconds`."""

    def __init__(self, max_seconds: float) -> None:
        self.startup_usage = Usage()  # No learner code has run by then, so it has no bound.
        self._max_seconds = max_seconds
        self._import_usage = Usage()  # Of the imports that have finished.
        self._idle_seconds = 0.0
        self._usage_at_import_start: Usage | None = None

    @property
    def is_importing(self) -> bool:
        return self._usage_at_import_start is not None

    def start_import(self, usage: Usage) -> None:
        self._usage_at_import_start = self._usage_at_import_start or usage

    def finish_import(self, usage: Usage) -> None:
        self._import_usage = self._compute_import_usage(usage)
        self._usage_at_import_start = None

    def absorb_idle_time(self, seconds: float, usage: Usage) -> bool:
        """Count `seconds` of idle time toward the current import. Return False if there is none."""
        if not self.is_importing or self.compute_used_seconds(usage) >= self._max_seconds:
            return False
        self._idle_seconds += seconds
        return True

    def compute_used_seconds(self, usage: Usage) -> float:
        """Return how much of `max_seconds` a worker with `usage` has used."""
        seconds = self._compute_import_usage(usage).cpu_seconds + self._idle_seconds
        return min(seconds, self._max_seconds)

    def compute_uncharged_usage(self, usage: Usage) -> Usage:
        """Return the part of `usage` that is due to the start-up and to imports."""
        imports = self._compute_import_usage(usage)
        startup = self.startup_usage
        return Usage(
            cpu_seconds=startup.cpu_seconds + min(imports.cpu_seconds, self._max_seconds),
            resident_bytes=startup.resident_bytes + min(imports.resident_bytes, _MAX_MEMORY_BYTES),
            mapped_bytes=startup.mapped_bytes + min(imports.mapped_bytes, _MAX_MEMORY_BYTES),
        )

    def _compute_import_usage(self, usage: Usage) -> Usage:
        """Return the Usage of all imports, including one that is running at `usage`."""
        start = self._usage_at_import_start or usage
        total = self._import_usage
        return Usage(
            cpu_seconds=total.cpu_seconds + max(usage.cpu_seconds - start.cpu_seconds, 0),
            resident_bytes=total.resident_bytes
            + max(usage.resident_bytes - start.resident_bytes, 0),
            mapped_bytes=total.mapped_bytes + max(usage.mapped_bytes - start.mapped_bytes, 0),
        )
