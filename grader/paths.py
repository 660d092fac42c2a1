"""The locations of the package, the built-in course and the cache."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
# A checkout has the course beside the package, and a wheel has it inside the package.
KIT_DIRECTORY = (
    PACKAGE_DIRECTORY / "kit" if (PACKAGE_DIRECTORY / "kit").is_dir() else PACKAGE_DIRECTORY.parent
)
ANSWERS_FILE_NAME = "answers.md"  # In exercises/, for the answers to written questions.
# Relative to the root directory of a handout or an autograder.
BUNDLED_KEY_PATH = Path("grader", "key", "recorded.key")


def get_cache_directory() -> Path:
    # Local, because the fork server imports this module, and Python 3.13 has no lazy imports.
    import platformdirs

    return platformdirs.user_cache_path("grader-kit", appauthor=False)
