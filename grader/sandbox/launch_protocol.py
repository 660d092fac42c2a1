"""What the launcher sends to the processes that it starts.

This is separate from `protocol`, which imports NumPy. The launcher must load without NumPy, so
that the fork server can import it while the grader does.
"""

from msgspec import Struct

MAX_MESSAGE_BYTES = 4096  # On the socket between the launcher and the fork server.


class SandboxConfig(Struct, frozen=True):
    """How the workers of one sandbox are restricted. Its repr is passed on the command line."""

    memory_mb: int  # Address space for learner code, beyond what the worker starts with.
    imports: list[str]  # Packages allowed beyond the standard library, NumPy and matplotlib.
    hidden_directories: list[str]  # Unreadable, even inside a readable directory.
    user_id: int | None = None  # The user and group that workers switch to. It requires root.
    should_confine: bool = True  # Whether to apply Landlock and seccomp, or Seatbelt.


class ForkRequest[Preload](Struct, tag=True):
    """Asks the fork server for a worker. The reply is its pid.

    The worker's ends of its request pipe and its reply pipe are attached, in that order.
    """

    preload: Preload  # A `protocol.PreloadModules`.


class WaitRequest(Struct, tag=True):
    """Asks the fork server to wait for a worker. The reply is its exit code, or minus a signal."""

    pid: int
