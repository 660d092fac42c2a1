"""A site is written only over an earlier site, of which nothing remains."""

import pytest

from grader.errors import UserError
from grader.packaging.site import output_directory
from grader.packaging.site.output_directory import write_site
from tests.helpers import write_files


def build_files(version):
    return {
        "index.html": f"page {version}".encode(),
        "offline_worker.js": f"worker {version}".encode(),
        f"grader-assets/{version}/answer.key": b"key",
        "grader-assets/shared.js": b"script",
    }


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    files = {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}
    del files[".grader-site"]
    return files


def test_rebuild_replaces_the_earlier_build_and_keeps_other_files(tmp_path):
    other_files = {".git/HEAD": b"ref", "CNAME": b"course.example"}
    write_site(tmp_path, build_files("old"))
    write_files(tmp_path, other_files)
    write_site(tmp_path, build_files("new"))
    assert read_files(tmp_path) == build_files("new") | other_files
    assert not (tmp_path / "grader-assets" / "old").exists()


@pytest.mark.parametrize("relative_path", ["site", "site/index.html"])
def test_file_or_other_directory_is_refused(relative_path, tmp_path):
    write_files(tmp_path, {relative_path: "mine"})
    with pytest.raises(UserError, match="neither an empty directory nor an earlier site"):
        write_site(tmp_path / "site", build_files("new"))
    assert (tmp_path / relative_path).read_text() == "mine"


@pytest.mark.parametrize("interrupted_name", ["answer.key", "shared.js", "index.html"])
def test_interrupted_rebuild_keeps_the_earlier_site(interrupted_name, tmp_path, monkeypatch):
    write_atomically = output_directory.write_atomically

    def write_or_interrupt(path, *args):
        if path.name == interrupted_name:
            raise KeyboardInterrupt
        write_atomically(path, *args)

    write_site(tmp_path, build_files("old"))
    monkeypatch.setattr(output_directory, "write_atomically", write_or_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_site(tmp_path, build_files("new"))
    assert read_files(tmp_path).items() >= build_files("old").items()
