"""The catalog of general messages."""

import tomllib

from grader.paths import PACKAGE_DIRECTORY


def test_no_mistake_id_is_defined_in_both_files():
    general_entries, patch_entries = (
        tomllib.loads((PACKAGE_DIRECTORY / "diagnosis" / name).read_text("utf-8"))
        for name in ("messages.toml", "patch_messages.toml")
    )
    assert general_entries.keys() & patch_entries.keys() == set()
