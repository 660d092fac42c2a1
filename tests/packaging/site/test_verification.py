"""The search for solutions in a site's files sees through each of their encodings."""

import gzip
import html
import json
import marshal

import pytest

from grader.answer_key.serialization import encode_key
from grader.packaging.handout import remove_solutions
from grader.packaging.site.verification import find_site_leaks
from grader.zip_writer import build_zip
from tests.helpers import SOLUTIONS

SOURCE = SOLUTIONS["mse_gradient"]
BYTECODE = marshal.dumps(compile(SOURCE, "kit/solutions/ex03_regression.py", "exec"))
ESCAPED_HTML = "".join(f"&#{ord(character)};" for character in SOURCE)
HIGHLIGHTED_HTML = " ".join(f"<span>{html.escape(word)}</span>" for word in SOURCE.split())


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("notes.txt", SOURCE.encode()),
        ("data.zip", build_zip({"inner.gz": gzip.compress(SOURCE.encode())})),
        ("index.html", json.dumps({"stub": SOURCE.replace(" ", "\t")}).encode()),
        ("index.html", json.dumps({"html": ESCAPED_HTML}).replace("&", "\\u0026").encode()),
        ("index.html", json.dumps({"html": HIGHLIGHTED_HTML}).replace("</", "<\\/").encode()),
    ],
    ids=["text", "nested archives", "JSON", "HTML in JSON", "highlighted code"],
)
def test_encoded_solution_is_found(path, content, answer_key):
    leaks = find_site_leaks({path: content}, answer_key, generic_paths=[])
    assert any(leak.endswith("has a line of mse_gradient") for leak in leaks)


def test_key_leaks_only_with_its_references(answer_key):
    def find_key_leaks(key):
        files = {"answer.key": gzip.compress(encode_key(key), 1)}
        return find_site_leaks(files, answer_key, generic_paths=[])

    assert "answer.key has a line of mse_gradient" in find_key_leaks(answer_key)
    assert find_key_leaks(remove_solutions(answer_key)) == []


@pytest.mark.parametrize(
    ("name", "content", "expected_leaks"),
    [
        ("a.pyc", BYTECODE, ["packages.bin/a.pyc is compiled from ex03_regression.py"]),
        ("ex03_regression.py", b"", ["packages.bin/ex03_regression.py is a file of the course"]),
        ("numpy/documented.py", SOURCE.encode(), []),
    ],
    ids=["bytecode", "module", "match by chance"],
)
def test_generic_archive_may_have_no_module_of_the_course(
    name, content, expected_leaks, answer_key
):
    files = {"packages.bin": gzip.compress(build_zip({name: content}))}
    assert find_site_leaks(files, answer_key, generic_paths=files) == expected_leaks


def test_file_that_only_starts_like_an_archive_is_searched_as_it_is(answer_key):
    files = {"data.bin": b"\x1f\x8b" + SOURCE.encode()}
    assert "data.bin has a line of mse_gradient" in find_site_leaks(files, answer_key, [])
