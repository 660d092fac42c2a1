"""Confinement on Linux: resource limits, a change of user, Landlock and seccomp, in that order."""

__lazy_modules__ = ["grader.sandbox.protocol"]  # It imports NumPy.

import errno
import os
import resource
import signal
import struct
from contextlib import suppress
from pathlib import Path

from grader.sandbox import import_allowance, landlock, seccomp
from grader.sandbox.launch_protocol import SandboxConfig
from grader.sandbox.libc import libc, raise_on_error
from grader.sandbox.protocol import ConfinementErrors

_MAX_OPEN_FILE_COUNT = 64
_STANDARD_FDS = (0, 1, 2)
_BYTES_PER_MB = 2**20

# From <linux/prctl.h> and <linux/capability.h>.
_PR_SET_PDEATHSIG = 1
_PR_SET_KEEPCAPS = 8
_PR_SET_NO_NEW_PRIVS = 38
_LINUX_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 2


class Confinement:
    """The restrictions for `config`: prepared once in the fork server, applied in each worker."""

    def __init__(self, config: SandboxConfig) -> None:
        self._config = config
        self.errors: ConfinementErrors = {}
        self._landlock_ruleset_fd: int | None = None  # None if Landlock is not used.
        self._seccomp_program = b""  # Empty if seccomp is not used.
        if not config.should_confine:
            return
        try:
            self._landlock_ruleset_fd = landlock.create_ruleset(config)
        except OSError as error:
            is_disabled = error.errno == errno.EOPNOTSUPP
            state = "disabled in" if is_disabled else "not available from"
            self.errors["landlock"] = f"Landlock is {state} this kernel"
        try:
            self._seccomp_program = seccomp.compile_filter()
        except Exception as error:  # pyseccomp has no single exception type for missing support.
            self.errors["seccomp"] = f"seccomp cannot be used ({error})"

    def drop_privileges(self) -> None:
        """Set the resource limits of this process, and switch to the configured user, if any."""
        mapped_page_count = int(Path("/proc/self/statm").read_bytes().split()[0])
        mapped_bytes = mapped_page_count * resource.getpagesize()
        memory_mb = self._config.memory_mb
        if self._config.imports:  # The grader lowers the soft limit, except during an import.
            memory_mb += import_allowance.MAX_MEMORY_MB
        _set_rlimit(resource.RLIMIT_AS, mapped_bytes + memory_mb * _BYTES_PER_MB)
        _set_rlimit(resource.RLIMIT_CORE, 0)
        _set_rlimit(resource.RLIMIT_FSIZE, 0)
        _set_rlimit(resource.RLIMIT_NOFILE, _MAX_OPEN_FILE_COUNT)
        if self._config.user_id is not None:
            self._switch_user(self._config.user_id)

    def apply_restrictions(self, retained_fds: list[int]) -> None:
        """Apply Landlock and seccomp. Close descriptors but `retained_fds` and 0, 1 and 2."""
        open_fds = {int(path.name) for path in Path("/proc/self/fd").iterdir()}
        if self._landlock_ruleset_fd is not None or self._seccomp_program:
            raise_on_error(libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        if self._landlock_ruleset_fd is not None:
            landlock.enforce_ruleset(self._landlock_ruleset_fd)
        # The ruleset is shared with later workers, so its descriptor must be closed too.
        for fd in open_fds - {*_STANDARD_FDS, *retained_fds}:
            with suppress(OSError):  # The descriptor of the listing itself is closed already.
                os.close(fd)
        if self._seccomp_program:
            seccomp.install_filter(self._seccomp_program)

    def _switch_user(self, user_id: int) -> None:
        os.setgroups([])
        os.setgid(user_id)
        libc.prctl(_PR_SET_KEEPCAPS, 1, 0, 0, 0)
        os.setuid(user_id)
        if self._config.should_confine and not self.errors:
            # Landlock decides what can be read, so a Python in root's home can stay usable.
            _set_capabilities(1 << _CAP_DAC_READ_SEARCH)
        else:
            _set_capabilities(0)
        if not self._seccomp_program:
            _set_rlimit(resource.RLIMIT_NPROC, 0)


def exit_with_parent(parent_pid: int) -> None:
    """Have the kernel kill this process when its parent exits. Exit if `parent_pid` already has."""
    libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent_pid:
        os._exit(1)


def _set_rlimit(resource_id: int, limit: int) -> None:
    """Set the soft and hard limits to `limit`, or to the current hard limit if that is lower."""
    _, hard_limit = resource.getrlimit(resource_id)
    if hard_limit != resource.RLIM_INFINITY:
        limit = min(limit, hard_limit)
    resource.setrlimit(resource_id, (limit, limit))


def _set_capabilities(capability_mask: int) -> None:
    """Make `capability_mask` the effective and permitted sets, and clear the inheritable set."""
    header = struct.pack("Ii", _LINUX_CAPABILITY_VERSION_3, 0)  # A pid of 0 is this process.
    # Effective, permitted and inheritable: for capabilities 0 to 31, and then for 32 to 63.
    capability_sets = struct.pack("6I", capability_mask, capability_mask, 0, 0, 0, 0)
    raise_on_error(libc.capset(header, capability_sets))
