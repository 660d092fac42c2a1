"""Turns untrusted names, such as learner ids, into safe and distinct file names."""

import hashlib
import re
import unicodedata
from collections import Counter

# Windows reserves the device names, and drops a trailing space or dot.
_SAFE_STEM = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w .@+()-]{0,49}(?<![ .])", re.IGNORECASE
)
_MAX_PREFIX_LENGTH = 40
_HASH_LENGTH = 12


def build_file_stems(names: list[str]) -> dict[str, str]:
    """Return a file stem for each of `names`, distinct even on a case-insensitive file system."""
    name_counts = Counter(map(_fold_case, names))
    stems = {}
    for name in names:
        if _SAFE_STEM.fullmatch(name) and name_counts[_fold_case(name)] == 1:
            stems[name] = name
        else:
            prefix = re.sub(r"\W+", "_", name)[:_MAX_PREFIX_LENGTH]
            stems[name] = f"{prefix}~{hashlib.sha256(name.encode()).hexdigest()[:_HASH_LENGTH]}"
    return stems


def _fold_case(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
