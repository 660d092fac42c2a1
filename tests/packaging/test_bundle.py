"""Which files and requirements a bundle has."""

from grader.packaging.bundle import build_bundle, list_requirements
from grader.paths import PACKAGE_DIRECTORY
from tests.helpers import ROOT


def test_bundle_has_every_package_but_the_instructors_and_the_browsers(answer_key):
    bundled_paths = {ROOT / path for path in build_bundle(answer_key)}
    omitted_paths = set(PACKAGE_DIRECTORY.rglob("*.py")) - bundled_paths
    instructor_paths = {
        path
        for package in ("authoring", "batch", "browser", "markdown", "packaging")
        for path in (PACKAGE_DIRECTORY / package).rglob("*.py")
    }
    assert omitted_paths == instructor_paths


def test_requirements_omit_extras_and_excluded_names(answer_key):
    requirements = list_requirements(answer_key, excluded_names=("pytest",))
    names = {requirement.partition(">=")[0] for requirement in requirements}
    assert "numpy" in names
    assert names.isdisjoint({"pytest", "hypothesis", "jupyterlab"})
