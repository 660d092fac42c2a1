"""`pytest grader` collects the course's checks in place of this file. The kit's plug-in does it."""

raise ImportError(
    "The kit is not installed in this Python, or pytest's plugins are disabled. Activate its "
    "environment, or run the first command in README.md."
)
