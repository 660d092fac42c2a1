"""Identifies the mistake behind a failed test run, and chooses the message for it."""
