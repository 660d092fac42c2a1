"""Confinement on macOS: a Seatbelt profile that denies by default."""

import ctypes
import sys
from pathlib import Path

from grader.sandbox.allowlist import Allowlist, build_allowlist
from grader.sandbox.launch_protocol import SandboxConfig
from grader.sandbox.protocol import ConfinementErrors

# The system's libraries, every location of the dyld cache, and Homebrew's libraries.
_SYSTEM_LIBRARY_DIRECTORIES = """/usr/lib /System/Library /System/Cryptexes
/System/Volumes/Preboot/Cryptexes /private/var/db/dyld
/opt/homebrew/Cellar /usr/local/Cellar""".split()

# It imports none of Apple's profiles: bsd.sb allows fork. "deny default" leaves out some
# operations, so those are named. Of two rules for one operation, the later wins.
# The working directory has the data files.
# fcntl commands 80 and 110 write through read-only descriptors.
_PROFILE_TEMPLATE = """\
(version 1)
(deny default)
(deny process-info* nvram* iokit-get-properties file-map-executable)
(allow process-info-pidinfo (target self))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name "kern.ostype" "kern.osrelease" "kern.osversion" "kern.osproductversion")
  (sysctl-name "kern.version" "kern.hostname" "kern.usrstack64"))
(allow file-read-metadata)
(allow file-read-data (literal "/dev/null" "/dev/urandom" "/dev/random"))
(allow file-write-data (literal "/dev/null"))
(allow file-read-data (subpath {working_directory}))
{path_rules}
(deny system-fcntl (fcntl-command 80 110))
"""


def build_profile(allowlist: Allowlist, working_directory: Path) -> str:
    """Return a Seatbelt profile that permits reading `allowlist` and `working_directory`."""
    action_by_path = dict.fromkeys(allowlist.library_directories, "allow")
    action_by_path |= dict.fromkeys(allowlist.hidden_paths, "deny")
    action_by_path |= dict.fromkeys(allowlist.package_paths, "allow")
    # Shortest first, so that the rule for the longest path that contains a file decides.
    paths = sorted(action_by_path, key=lambda path: (len(path.parts), path))
    path_rules = [
        f"({action_by_path[path]} file-read-data file-map-executable (subpath {_quote_path(path)}))"
        for path in paths
    ]
    return _PROFILE_TEMPLATE.format(
        working_directory=_quote_path(working_directory), path_rules="\n".join(path_rules)
    )


def apply_restrictions(config: SandboxConfig) -> ConfinementErrors:
    """Apply the profile for `config` to this process, and return Seatbelt's error, if any.

    After an error the process is unrestricted, which the self-test detects.
    """
    library_directories = [*map(Path, _SYSTEM_LIBRARY_DIRECTORIES), Path(sys.base_prefix, "lib")]
    allowlist = build_allowlist(library_directories, config.imports, config.hidden_directories)
    profile = build_profile(allowlist, Path.cwd().resolve())
    libsystem = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    error_text = ctypes.c_char_p()
    if libsystem.sandbox_init(profile.encode(), ctypes.c_uint64(0), ctypes.byref(error_text)) == 0:
        return {}
    return {"seatbelt": (error_text.value or b"sandbox_init failed").decode(errors="replace")}


def _quote_path(path: Path) -> str:
    return '"' + path.as_posix().replace("\\", "\\\\").replace('"', '\\"') + '"'
