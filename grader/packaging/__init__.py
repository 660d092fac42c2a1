"""Builds what an instructor distributes: handouts, autograders and new exercises."""
