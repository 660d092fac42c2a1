"""Downloads the pinned WebAssembly wheels."""

import os
import subprocess
import sys
from pathlib import Path

from grader.errors import UserError
from grader.packaging.site.build_cache import compute_digest, ensure_cached_directory

PYTHON_VERSION = "3.14"  # Pyodide's.
_PLATFORM_TAG = "pyemscripten_2026_0_wasm32"
_REQUIREMENTS_PATH = Path(__file__).with_name("wheels.txt")


def download_wheels() -> list[Path]:
    """Return the paths of the wheels of wheels.txt, which are downloaded unless they are cached."""
    name = f"wheels-{compute_digest(_REQUIREMENTS_PATH.read_bytes())}"
    return sorted(ensure_cached_directory(name, _run_pip).glob("*.whl"))


def _run_pip(directory: Path) -> None:
    """Download the wheels to `directory`, from the index that pip or uv is configured to use."""
    environment = dict(os.environ)
    if uv_index_url := environment.get("UV_DEFAULT_INDEX") or environment.get("UV_INDEX_URL"):
        environment.setdefault("PIP_INDEX_URL", uv_index_url)
    options = [
        f"--requirement={_REQUIREMENTS_PATH}",
        f"--dest={directory}",
        f"--platform={_PLATFORM_TAG}",
        f"--python-version={PYTHON_VERSION}",
        "--only-binary=:all:",
        "--require-hashes",
        "--no-deps",
        "--no-input",
        "--disable-pip-version-check",
    ]
    completed = subprocess.run(
        [sys.executable, "-P", "-m", "pip", "download", *options],
        env=environment,
        capture_output=True,
        errors="replace",
    )
    if completed.returncode:
        raise UserError(
            "pip could not download the site's WebAssembly wheels. Check the network and pip's "
            f"index setting (PIP_INDEX_URL), and run the command again.\n{completed.stderr.strip()}"
        )
