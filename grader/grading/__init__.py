"""Grades one submission against an answer key. `pipeline` has the order of the steps."""
