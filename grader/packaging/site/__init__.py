"""`grader site`: builds a static website from the course and grader/web/. Start at command.py."""
