"""The bundle: a copy of the grader with a recorded answer key in place of the course.

A handout and a Gradescope autograder each contain one.
"""

from importlib import metadata
from pathlib import Path

from grader.answer_key.serialization import encode_key
from grader.models.answer_key import AnswerKey
from grader.paths import BUNDLED_KEY_PATH, PACKAGE_DIRECTORY

# These are never bundled. In a wheel, kit/ holds the course with its solutions.
_INSTRUCTOR_PACKAGES = ("authoring", "batch", "markdown", "packaging", "kit")
_INSTRUCTOR_REQUIREMENTS = (
    "beautifulsoup4",
    "hypothesis",
    "latex2mathml",
    "markdown-it-py",
    "pillow",
    "pip",
    "pypdfium2",
    "pyyaml",
)
_LEARNER_TEMPLATES = ("check.html", "parts.html", "code.css", "picture.svg")
_TOP_LEVEL_MODULES = ("pytest_grader_kit.py", "grader_kit_startup.py")


def build_bundle(key: AnswerKey) -> dict[str, bytes]:
    """Return the contents of each file of a bundle for `key`, by its relative POSIX path."""
    root_directory = PACKAGE_DIRECTORY.parent
    paths = list_package_files() + [root_directory / name for name in _TOP_LEVEL_MODULES]
    files = {path.relative_to(root_directory).as_posix(): path.read_bytes() for path in paths}
    # A wheel has this file only outside the package, under its installed name.
    start_path = PACKAGE_DIRECTORY / "submission_option.start"
    if not start_path.exists():
        start_path = root_directory / "grader_submission_option.start"
    files["grader/submission_option.start"] = start_path.read_bytes()
    files[BUNDLED_KEY_PATH.as_posix()] = encode_key(key)
    return files


def get_project_name() -> str:
    """Return the name of the kit's distribution, without "-kit"."""
    return _find_kit_distribution().name.removesuffix("-kit")


def list_requirements(key: AnswerKey, excluded_names: tuple[str, ...]) -> list[str]:
    """Return the pip requirements of a bundle for `key`, other than `excluded_names`."""
    excluded_prefixes = _INSTRUCTOR_REQUIREMENTS + excluded_names
    kit_requirements = [
        requirement
        for requirement in _find_kit_distribution().requires or []
        if not requirement.startswith(excluded_prefixes) and "extra ==" not in requirement
    ]
    return [*kit_requirements, *find_allowed_distributions(key).values()]


def find_allowed_distributions(key: AnswerKey) -> dict[str, str]:
    """Return the distribution that provides each extra import that `key` allows, by module."""
    if not key.limits.imports:
        return {}  # Scanning the installed distributions is slow.
    distributions_by_module = metadata.packages_distributions()
    return {
        module: distributions_by_module[module][0]
        for module in key.limits.imports
        if module in distributions_by_module
    }


def list_package_files(has_browser_package: bool = False) -> list[Path]:
    """Return the sorted paths of the modules, data files and templates to bundle from grader/."""
    excluded_names = _INSTRUCTOR_PACKAGES + (() if has_browser_package else ("browser",))
    paths = list(PACKAGE_DIRECTORY.glob("*.py"))
    for init_path in PACKAGE_DIRECTORY.glob("*/__init__.py"):
        package_directory = init_path.parent
        if package_directory.name not in excluded_names:
            paths += package_directory.rglob("*.py")
            paths += package_directory.rglob("*.toml")
    paths += [PACKAGE_DIRECTORY / "reporting" / "templates" / name for name in _LEARNER_TEMPLATES]
    return sorted(paths)


def _find_kit_distribution() -> metadata.Distribution:
    """Return the kit's distribution, and not that of a handout that is installed beside it."""
    return next(
        distribution
        for distribution in metadata.distributions()
        if distribution.entry_points.select(value="pytest_grader_kit")
        and not distribution.name.endswith("-handout")
    )
