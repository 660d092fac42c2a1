"""Grades a course of small functions. docs/contributing.md has the map.

The functions here are the commands of a notebook. Every process of the grader imports this module,
the fork server included, so each function imports its implementation when it is called.
`__lazy_modules__` cannot do that, because a handout also runs on Python 3.13.
"""

import sys
from collections.abc import Callable

# An exercise's name or number, a function's name, or the function itself.
type Name = str | int | Callable[..., object] | None


def check(name: Name = None) -> None:
    """Grade an exercise or a function as you last ran it. With no name: all that you started."""
    from grader.learner.notebook import run_check

    run_check(name)


def hint(name: Name = None) -> None:
    """Give the next hint, for a function, an exercise or your current problem."""
    from grader.learner.notebook import run_hint

    run_hint(name)


def show(name: Name = None, **options: float) -> None:
    """Plot your results beside the expected ones, with any options that the plot has."""
    from grader.learner.notebook import run_show

    run_show(name, options)


def explore(name: Name = None, **options: float) -> None:
    """Draw a plot with a slider for each of its options, starting at any values that you pass."""
    from grader.learner.notebook import run_explore

    run_explore(name, options)


def solution(name: Name = None, yes: bool = False) -> None:
    """Show your function beside the reference. If yours is incorrect, this needs yes=True."""
    from grader.learner.notebook import run_solution

    run_solution(name, is_confirmed=yes is True)  # In `solution(f, g)`, g is no confirmation.


def watch(name: Name = None) -> None:
    """Explain what to use in place of `grader watch`, which needs a terminal."""
    print(
        "grader watch is for a terminal. In a notebook, run your function's cell, and then: "
        "grader.check()"
    )


def debug(name: Name = None) -> None:
    """Step through the failing call."""
    from grader.learner.notebook import run_debug

    run_debug(name)


def examples(name: Name = None) -> None:
    """Run the examples in the docstrings of your functions, and show what your code gives."""
    from grader.learner.kernel_history import get_shell

    caller_globals = sys._getframe(1).f_globals
    shell = get_shell()
    if shell and caller_globals is shell.user_global_ns:
        from grader.learner.notebook import run_examples

        run_examples(name)
    else:
        from grader.learner.file_examples import run_module_examples

        run_module_examples(caller_globals, name)


def prepare_data() -> None:
    """Let this notebook open the course's data files, as data/NAME or beside `__file__`."""
    from grader.learner.notebook import run_prepare_data

    run_prepare_data(sys._getframe(1).f_globals)


if "ipykernel" in sys.modules:
    from grader.learner.kernel_history import start_recording

    start_recording()
