"""Builds, caches, reads and writes answer keys."""
