"""Static analysis of Python source. Nothing here runs it, and only `grader.models` is imported."""
