"""Decodes a text file whose encoding is not known."""

__lazy_modules__ = ["bs4.dammit"]  # It is slow to import, and most files are in UTF-8.

from collections.abc import Sequence
from contextlib import suppress

from bs4.dammit import UnicodeDammit


def decode_text(data: bytes, fallback_encodings: Sequence[str]) -> tuple[str, str | None]:
    """Return the text of `data`, and its encoding, or None if characters had to be replaced.

    A byte order mark decides first. Without one, UTF-8 is tried, and then `fallback_encodings`.
    """
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig"), "utf-8"
    decoded = UnicodeDammit(data, user_encodings=list(fallback_encodings))
    encoding = None if decoded.contains_replacement_characters else decoded.original_encoding
    return decoded.unicode_markup or "", encoding
