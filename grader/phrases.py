"""Formats counts and lists for English messages."""

from collections.abc import Iterable


def format_count(count: int, noun: str) -> str:
    """Return text such as "1 row" or "1,200 rows". `noun` must have a regular plural."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def join_phrases(phrases: Iterable[str], conjunction: str = "and") -> str:
    """Return text such as "a, b and c". `phrases` must not be empty."""
    *leading, last = phrases
    return f"{', '.join(leading)} {conjunction} {last}" if leading else last
