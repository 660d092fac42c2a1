"""The paths that are never listed: hidden files, tool caches and virtual environments."""

from grader.submission import limits

PathParts = tuple[str, ...]  # The components of a relative path.

# A directory that contains one of these is the root of a virtual environment.
ENVIRONMENT_MARKER_NAMES = {"pyvenv.cfg", "conda-meta"}
# Only these are ignored in such a root, because some learners keep their code there too.
_ENVIRONMENT_SUBDIRECTORY_NAMES = set(
    "bin lib lib64 include share etc scripts library tools".split()
)
_GENERATED_NAMES = set(
    "__MACOSX __pycache__ Thumbs.db desktop.ini node_modules site-packages".split()
)


def is_ignored(path_parts: PathParts, environment_roots: set[PathParts]) -> bool:
    """Return whether the last component of `path_parts` is ignored. Its parents are not tested."""
    name = path_parts[-1]
    is_in_environment = (
        name.lower() in _ENVIRONMENT_SUBDIRECTORY_NAMES and path_parts[:-1] in environment_roots
    )
    return (
        name.startswith(".")
        or name in _GENERATED_NAMES
        or len(path_parts) > limits.MAX_PATH_DEPTH
        or is_in_environment
    )


def truncate_at_ignored(path_parts: PathParts, environment_roots: set[PathParts]) -> PathParts:
    """Return the components of `path_parts` before the first that is ignored."""
    for index in range(len(path_parts)):
        if is_ignored(path_parts[: index + 1], environment_roots):
            return path_parts[:index]
    return path_parts
