"""Plain directories that are Git clones named ASSIGNMENT-LOGIN, with Classroom 50's scores.csv."""

import re
from collections import Counter
from dataclasses import replace

from grader.batch.lms.platform import DownloadEntry, FilesByName
from grader.batch.tables import Row, read_table
from grader.errors import UserError

SCORES_FILE_NAME = "scores.csv"


def add_clone_metadata(
    entries: list[DownloadEntry], files_by_name: FilesByName
) -> list[DownloadEntry]:
    """Return the plain `entries` with their logins as aliases, and with what scores.csv says.

    A teammate, who has a row in scores.csv but no clone, gets a copy of the team's entry.
    """
    if len(entries) > 1:
        prefix = _find_assignment_prefix([entry.learner_id for entry in entries])
        entries = [
            replace(entry, aliases=[entry.learner_id.removeprefix(prefix)]) for entry in entries
        ]
    row_by_login = _read_latest_rows(files_by_name)
    clone_by_login = {}
    updated_entries = []
    for entry in entries:
        if login := _find_login(entry, row_by_login):
            clone_by_login[login] = entry
            updated_entries.append(_apply_row(entry, row_by_login[login]))
        else:
            updated_entries.append(entry)
    return updated_entries + _build_teammate_entries(clone_by_login, row_by_login)


def _find_assignment_prefix(names: list[str]) -> str:
    """Return the longest prefix that ends in "-" and starts more than half of `names`, or ""."""
    counts = Counter(name[: dash.end()] for name in names for dash in re.finditer("-", name))
    common_prefixes = [prefix for prefix, count in counts.items() if count > len(names) / 2]
    return max(common_prefixes, key=len, default="")


def _read_latest_rows(files_by_name: FilesByName) -> dict[str, Row]:
    """Return the latest attempt in scores.csv by case-folded login, or {} if it is unusable."""
    if SCORES_FILE_NAME not in files_by_name:
        return {}
    try:
        data = files_by_name[SCORES_FILE_NAME][0].read_bytes()
        table = read_table(SCORES_FILE_NAME, data, {"username", "late"})
    except UserError:
        return {}
    # The file lists the newest attempt first.
    return {row["username"].casefold(): row for row in reversed(table.rows)}


def _find_login(entry: DownloadEntry, row_by_login: dict[str, Row]) -> str:
    """Return the key of `row_by_login` that the clone's name ends with, or ""."""
    name = entry.learner_id.casefold()
    aliases = [alias.casefold() for alias in entry.aliases]
    suffixes = [name[dash.end() :] for dash in re.finditer("-", name)]
    return next((login for login in (name, *aliases, *suffixes) if login in row_by_login), "")


def _build_teammate_entries(
    clone_by_login: dict[str, DownloadEntry], row_by_login: dict[str, Row]
) -> list[DownloadEntry]:
    """Return an entry for each login without a clone whose `submitted_by` leads to one."""
    clone_by_submitter = {
        row_by_login[login]["submitted_by"].casefold(): clone
        for login, clone in clone_by_login.items()
    }
    entries = []
    for login, row in row_by_login.items():
        submitter = row["submitted_by"].casefold()
        if login in clone_by_login or not submitter:
            continue
        if clone := clone_by_login.get(submitter) or clone_by_submitter.get(submitter):
            entries.append(_apply_row(replace(clone, learner_id=row["username"]), row))
    return entries


def _apply_row(entry: DownloadEntry, row: Row) -> DownloadEntry:
    """Return a copy of `entry` with the name, time and ids in a `row` of scores.csv."""
    return replace(
        entry,
        learner_name=f"{row['first_name']} {row['last_name']}".strip(),
        submitted_at=row["datetime"],
        is_late=row["late"].lower() == "true",
        aliases=[row["username"], row["email"]],
    )
