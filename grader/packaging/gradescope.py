"""`grader gradescope`: the zip that Gradescope builds an autograder from."""

from pathlib import Path

from grader import config
from grader.answer_key.cache import build_key, generate_secret_seed
from grader.atomic_write import write_atomically
from grader.course import find_course
from grader.errors import UserError
from grader.packaging.bundle import build_bundle, list_requirements
from grader.reporting.html import get_template
from grader.sandbox.preflight import require_installed
from grader.zip_writer import build_zip

_SCRIPT_NAMES = ("setup.sh", "run_autograder")
_INTERACTIVE_REQUIREMENTS = ("pytest", "prompt-toolkit")  # Only a learner's commands need these.


def build_autograder(archive_path: Path, seed: int | None, settings_path: Path | None) -> None:
    """Write the autograder of the course in the working directory to the new zip `archive_path`.

    `seed` defaults to a secret one, and `settings_path` to the working directory's grader.toml.
    """
    if archive_path.exists():
        raise UserError(
            f"{archive_path} already exists, and was not changed. Choose a new file name."
        )
    settings = config.Settings(settings_path or Path(config.SETTINGS_FILE_NAME))
    require_installed(settings.imports)
    if seed is None:
        seed = generate_secret_seed()
    course_key = build_key(seed, find_course(Path.cwd()), limits=settings.apply_to_limits())
    key = settings.apply_to_key(course_key)

    files = build_bundle(key)
    files["grader/packaging/autograder.py"] = Path(__file__).with_name("autograder.py").read_bytes()
    requirements = list_requirements(key, excluded_names=_INTERACTIVE_REQUIREMENTS)
    files["requirements.txt"] = "".join(f"{line}\n" for line in requirements).encode()
    for name in _SCRIPT_NAMES:
        files[name] = get_template(f"gradescope/{name}").render().encode()
    write_atomically(archive_path, build_zip(files, executable_names=_SCRIPT_NAMES))
