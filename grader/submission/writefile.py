"""Recovers the modules that a notebook creates with `%%writefile` cells."""

import re

from grader.models.submission import SourceFile

_WRITEFILE_MAGIC = re.compile(
    r"\s*%%(?:writefile|file) +(?P<append>-a +|--append +)?(?:\./)?(?P<path>[\w./-]+\.py) *(?=\n)"
)


def extract_written_modules(sources: list[SourceFile]) -> list[SourceFile]:
    """Return the modules that cells of `sources` write, except those that `sources` includes.

    Of several cells that create the same path, the one that was executed last is used.
    """
    text_by_path: dict[str, str] = {}
    execution_count_by_path: dict[str, int] = {}  # Of the cell that created the file.
    for source in sources:
        execution_counts = source.execution_counts or [0] * len(source.cells)
        for cell, execution_count in zip(source.cells, execution_counts, strict=True):
            magic = _WRITEFILE_MAGIC.match(cell)
            if magic is None:
                continue
            path = magic["path"]
            body = cell[magic.end() :]
            if magic["append"]:
                text_by_path[path] = text_by_path.get(path, "") + body
            elif execution_count >= execution_count_by_path.get(path, execution_count):
                text_by_path[path] = body
                execution_count_by_path[path] = execution_count
    existing_paths = {
        source.path if source.is_library else source.path.rpartition("/")[2] for source in sources
    }
    return [
        SourceFile(path, [text], is_library=True)
        for path, text in text_by_path.items()
        if path not in existing_paths
    ]
