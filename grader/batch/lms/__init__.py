"""The learning platforms, one module each. No other part of `grader.batch` names a platform.

To add a platform, add one module to this package with a subclass of `Platform`. It is discovered
automatically. This one reads downloads with names such as `ana@hw.py`, and gradebook exports with
the columns Login, Name and `Lab 1 / 20`:

    import re

    from grader.batch.lms.parsing import choose_column, match_names, parse_max_points
    from grader.batch.lms.platform import DownloadEntry, Gradebook, Platform, RosterEntry

    ENTRY_PATTERN = re.compile(r"(?P<login>[a-z]+)@(?P<file>.+)")
    HEADING_PATTERN = re.compile(r"(?P<title>.+) / (?P<points>[0-9.]+)")

    class Campus(Platform):
        name = "Campus"
        export_signatures = [{"login", "name"}]
        key_columns = ["login"]

        def parse_download(self, files_by_name):
            for match in match_names(ENTRY_PATTERN, files_by_name):
                yield DownloadEntry(match[0], learner_id=match["login"], file_name=match["file"])

        def parse_gradebook(self, table, requested_column):
            heading = choose_column(table.headings, HEADING_PATTERN, requested_column)
            return Gradebook(
                platform=self.name,
                column=heading[0],
                max_points=parse_max_points(heading["points"], heading[0]),
                entries=[
                    RosterEntry(id=row["login"], name=row["name"], row=row, aliases=[])
                    for row in table.rows
                ],
                leading_columns=["Login"],
            )

A platform without a gradebook needs only `name` and `parse_download`. `Platform` documents each
default.
"""

import importlib
import pkgutil
from functools import cache
from types import ModuleType

from grader.batch.lms.platform import Platform
from grader.errors import InternalError
from grader.phrases import join_phrases


@cache
def load_platforms() -> tuple[Platform, ...]:
    """Return an instance of each Platform subclass in this package, sorted by `precedence`."""
    platforms = []
    for module_info in pkgutil.iter_modules(__path__, prefix=f"{__name__}."):
        module = importlib.import_module(module_info.name)
        platforms += [platform_class() for platform_class in _find_platform_classes(module)]
    return tuple(sorted(platforms, key=lambda platform: platform.precedence))


def get_platform(name: str) -> Platform:
    """Return the platform called `name`, which may be PLAIN_DIRECTORY."""
    for platform in load_platforms():
        if platform.name == name:
            return platform
    raise InternalError(f"no module in {__name__} defines a platform with name={name!r}")


def build_export_advice() -> str:
    """Return the sentence that lists the platforms whose gradebook exports can be read."""
    labels = [
        f"{platform.name} ({platform.export_name})" if platform.export_name else platform.name
        for platform in load_platforms()
        if platform.export_signatures
    ]
    return f"Export it in English from {join_phrases(labels, 'or')}."


def _find_platform_classes(module: ModuleType) -> list[type[Platform]]:
    """Return the subclasses of Platform that `module` defines, but not those that it imports."""
    # inspect.getmembers would resolve the module's lazy imports.
    return [
        member
        for member in vars(module).values()
        if isinstance(member, type)
        and member.__module__ == module.__name__
        and Platform in member.__mro__[1:]
    ]
