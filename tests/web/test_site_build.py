"""The files that `grader site` writes."""

import gzip
import io
import json
import re
import zipfile

import pytest

from grader.answer_key.serialization import read_key
from grader.packaging.site import command
from grader.packaging.site.verification import find_site_leaks
from tests.helpers import ROOT, SOLUTIONS, write_files

MAX_SITE_BYTES = 20 * 10**6


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def read_course_data(directory):
    page = (directory / "index.html").read_text("utf-8")
    return json.loads(re.search(r'id="course-data">(.*?)</script>', page)[1])


def test_site_is_small_and_has_every_file_that_it_refers_to(site_directory):
    files = read_files(site_directory)
    page = files["index.html"].decode()
    assert sum(map(len, files.values())) < MAX_SITE_BYTES
    assert set(re.findall(r"grader-assets/[\w./-]+", page)) <= files.keys()
    assert re.findall(r'(?:src|href)=\\?"(?:/|http)', page) == []


def test_packages_have_no_instructor_code(site_directory):
    url = read_course_data(site_directory)["runtime"]["files"]["packages"]["url"]
    archive = zipfile.ZipFile(io.BytesIO(gzip.decompress((site_directory / url).read_bytes())))
    names = archive.namelist()
    assert "grader/browser/service.pyc" in names
    assert [
        name for name in names if re.match("grader/(authoring|batch|packaging|kit)/", name)
    ] == []


@pytest.mark.parametrize(
    "name", ["pyodide", "@codemirror/view", "fflate", "@fontsource/", "numpy", "msgspec", "jinja2"]
)
def test_license_is_included(name, site_directory):
    assert f"======== {name}" in (site_directory / "licenses.txt").read_text("utf-8")


def test_self_study_site_would_fail_the_proof(self_study_site_directory, answer_key):
    course_data = read_course_data(self_study_site_directory)
    key_path = course_data["runtime"]["files"]["key"]["url"]
    files = {key_path: (self_study_site_directory / key_path).read_bytes()}
    assert course_data["hasSolutions"]
    assert f"{key_path} has a line of mse" in find_site_leaks(files, answer_key, generic_paths=[])


@pytest.fixture
def course_directory(site_directory, answer_key, tmp_path, monkeypatch):
    """A working directory with a copy of the first exercise. `site_directory` fills the cache."""
    files = {
        f"{name}/ex01_loss.py": (ROOT / name / "ex01_loss.py").read_bytes()
        for name in ("exercises", "solutions", "checks")
    }
    monkeypatch.chdir(write_files(tmp_path, files))
    monkeypatch.setattr(command, "_load_course_key", lambda *args: answer_key)
    return tmp_path


def test_solution_in_the_glossary_stops_the_build(course_directory, run_cli):
    files = {
        "ex01_loss.md": "See the [glossary](glossary.md).",
        "glossary.md": f"```text\n{SOLUTIONS['mse']}\n```",
    }
    write_files(course_directory / "exercises", files)
    assert "index.html has a line of mse" in run_cli("site", "site", status=2)
    assert not (course_directory / "site").exists()


def test_self_study_site_has_only_its_own_solutions_and_keeps_its_title_as_text(
    course_directory, run_cli
):
    title = "</script><!--<script> & more"
    write_files(course_directory, {"grader.toml": f'exercises = [1]\ntitle = "{title}"'})
    run_cli("site", "site", "--solutions")
    course_data = read_course_data(course_directory / "site")
    key_file = course_directory / "site" / course_data["runtime"]["files"]["key"]["url"]
    key_file.write_bytes(gzip.decompress(key_file.read_bytes()))
    assert list(read_key(key_file).references) == ["J", "dJ"]
    assert course_data["title"] == title
