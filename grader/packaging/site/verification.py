"""Proves, on the final files of a site, that it contains no solution."""

import gzip
import html
import io
import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from grader.models.answer_key import AnswerKey
from grader.packaging.handout_verification import find_leaked_statements

_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\x03\x04"
_MAX_ARCHIVE_DEPTH = 4
_JSON_STRING_PATTERN = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_HTML_TAG_PATTERN = re.compile(r"</?[A-Za-z][^<>]*>")
_MARKUP_SUFFIXES = (".html", ".ipynb", ".js", ".json", ".md", ".svg")


def find_site_leaks(
    files: Mapping[str, bytes], course_key: AnswerKey, generic_paths: Collection[str]
) -> list[str]:
    """Return a message for each part of a solution of `course_key` in `files`, which are by path.

    The files at `generic_paths` are the same for every course, so a statement in one of them is
    a match by chance. They are searched only for the course's modules.
    """
    leaks: list[str] = []
    course_files = []
    for path, content in files.items():
        members = list(_unpack_file(path, content, _MAX_ARCHIVE_DEPTH))
        leaks += _find_course_modules(members, course_key, is_generic=path in generic_paths)
        if path not in generic_paths:
            course_files += members
    texts = ((name, text) for name, data in course_files for text in _decode_markup(name, data))
    leaks += find_leaked_statements(texts, course_key)
    return list(dict.fromkeys(leaks))


def _unpack_file(name: str, content: bytes, max_depth: int) -> Iterator[tuple[str, bytes]]:
    """Yield the file's (name, content), or if it is an archive, those of each file inside it."""
    members = None
    # A data file may start like an archive, and not be a readable one.
    with suppress(OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        if max_depth and content.startswith(_GZIP_MAGIC):
            members = [(name.removesuffix(".gz"), gzip.decompress(content))]
        elif max_depth and content.startswith(_ZIP_MAGIC):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                members = [(f"{name}/{each}", archive.read(each)) for each in archive.namelist()]
    if members is None:
        yield name, content
        return
    for member_name, member_content in members:
        yield from _unpack_file(member_name, member_content, max_depth - 1)


def _find_course_modules(
    files: list[tuple[str, bytes]], key: AnswerKey, is_generic: bool
) -> Iterator[str]:
    """Yield a message for each of `files` that is an exercise's module, which no statement reveals.

    Bytecode has no statements as text, but it records the name of its source file.
    """
    source_names = [f"{exercise.name}.py" for exercise in key.exercises]
    for name, content in files:
        path = PurePosixPath(name)
        for source_name in source_names:
            if path.suffix == ".pyc" and source_name.encode() in content:
                yield f"{name} is compiled from {source_name}"
            elif is_generic and path.name == source_name:
                yield f"{name} is a file of the course"


def _decode_markup(name: str, content: bytes) -> Iterator[bytes]:
    """Yield `content`, and if it is markup, also its text without JSON and HTML escapes."""
    yield content
    if not name.endswith(_MARKUP_SUFFIXES):
        return
    text = _JSON_STRING_PATTERN.sub(
        lambda match: f'"{json.loads(match[0])}"', content.decode(errors="replace")
    )
    for variant in (text, html.unescape(text), html.unescape(_HTML_TAG_PATTERN.sub("", text))):
        yield variant.encode(errors="replace")
