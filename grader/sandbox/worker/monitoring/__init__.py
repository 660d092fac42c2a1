"""Observes a call with `sys.monitoring`, for a function that has CodeRules."""
