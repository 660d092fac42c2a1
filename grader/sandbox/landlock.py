"""The Landlock ruleset, which limits the files that a Linux worker can open."""

import os
import struct
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader.sandbox.allowlist import build_allowlist
from grader.sandbox.launch_protocol import SandboxConfig
from grader.sandbox.libc import invoke_syscall

_SYS_LANDLOCK_CREATE_RULESET = 444
_SYS_LANDLOCK_ADD_RULE = 445
_SYS_LANDLOCK_RESTRICT_SELF = 446

# From <linux/landlock.h>.
_CREATE_RULESET_VERSION = 1
_RULE_PATH_BENEATH = 1
_ACCESS_WRITE_FILE = 1 << 1
_ACCESS_READ_FILE = 1 << 2
_ACCESS_READ_DIR = 1 << 3

# How many file system access rights each version of the ABI defines.
_ACCESS_RIGHT_COUNT_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
_LATEST_ACCESS_RIGHT_COUNT = 16

_READABLE_SYSTEM_FILES = (Path("/etc/ld.so.cache"), Path("/dev/urandom"))


def create_ruleset(config: SandboxConfig) -> int:
    """Return the descriptor of a ruleset that denies all but reading the allowlist of `config`.

    The working directory, which has the data files, is readable too. Only /dev/null is writable.
    Raise OSError if the kernel does not provide Landlock.
    """
    abi_version = invoke_syscall(_SYS_LANDLOCK_CREATE_RULESET, None, 0, _CREATE_RULESET_VERSION)
    access_right_count = _ACCESS_RIGHT_COUNT_BY_ABI.get(abi_version, _LATEST_ACCESS_RIGHT_COUNT)
    ruleset_attr = struct.pack("Q", 2**access_right_count - 1)  # Every right is denied by default.
    ruleset_fd = invoke_syscall(_SYS_LANDLOCK_CREATE_RULESET, ruleset_attr, len(ruleset_attr), 0)
    for path in (*_list_readable_paths(config), *_READABLE_SYSTEM_FILES, Path.cwd()):
        access = _ACCESS_READ_FILE | _ACCESS_READ_DIR if path.is_dir() else _ACCESS_READ_FILE
        _allow_access(ruleset_fd, path, access)
    _allow_access(ruleset_fd, Path(sysconfig.get_path("stdlib")), _ACCESS_READ_DIR)
    _allow_access(ruleset_fd, Path(os.devnull), _ACCESS_READ_FILE | _ACCESS_WRITE_FILE)
    return ruleset_fd


def enforce_ruleset(ruleset_fd: int) -> None:
    """Restrict this process to `ruleset_fd`, irreversibly. It must have set no_new_privs."""
    invoke_syscall(_SYS_LANDLOCK_RESTRICT_SELF, ruleset_fd, 0)


def _allow_access(ruleset_fd: int, path: Path, access: int) -> None:
    """Add a rule that grants the bit mask `access` on `path` and on everything beneath it."""
    with suppress(OSError):  # The path does not exist. If it is needed, the self-test fails.
        path_fd = os.open(path, os.O_PATH)
        try:
            rule_attr = struct.pack("=Qi", access, path_fd)
            invoke_syscall(_SYS_LANDLOCK_ADD_RULE, ruleset_fd, _RULE_PATH_BENEATH, rule_attr, 0)
        finally:
            os.close(path_fd)


def _list_readable_paths(config: SandboxConfig) -> Iterator[Path]:
    """Yield paths that cover the allowlist of `config`, and that contain no hidden path."""
    allowlist = build_allowlist(
        _find_loaded_library_directories(), config.imports, config.hidden_directories
    )
    hidden_path_parents = {parent for path in allowlist.hidden_paths for parent in path.parents}

    def exclude_hidden_paths(path: Path) -> Iterator[Path]:
        # Landlock has no deny rule, so the parent of a hidden path is allowed child by child.
        if path in hidden_path_parents:
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from exclude_hidden_paths(child)
        elif path not in allowlist.hidden_paths:
            yield path

    for path in allowlist.library_directories | allowlist.package_paths:
        yield from exclude_hidden_paths(path)


def _find_loaded_library_directories() -> set[Path]:
    """Return the directories of the shared libraries that this process has mapped."""
    mappings = Path("/proc/self/maps").read_text().splitlines()
    mapped_paths = {mapping.partition("/")[2] for mapping in mappings}
    return {Path("/", path).parent for path in mapped_paths if ".so" in path}
