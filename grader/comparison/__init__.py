"""Compares what learner code did with the key, and scores it."""
