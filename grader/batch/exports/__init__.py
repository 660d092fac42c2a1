"""The files and the terminal summary of `grader grade`. writer.py writes all the files."""
