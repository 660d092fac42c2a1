"""The entry point of `python -m grader`."""

from grader.cli import main

if __name__ == "__main__":
    main(prog_name="grader")
