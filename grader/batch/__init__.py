"""`grader grade`: grades a whole class into an output directory. Start at command.py."""
