"""The page's "Run" buttons."""

import pytest
from msgspec.structs import replace

from grader.learner.lesson import CodeBlock, read_lesson
from grader.models.answer_key import Limits
from grader.models.script_result import MAX_OUTPUT_CHARACTERS
from tests.browser.service_client import (
    DESCENT_PATH,
    LOSS_PATH,
    PLOTS_PATH,
    SOLVED_FILES,
    STUB_FILES,
    ServiceClient,
    read_page_files,
)
from tests.helpers import EXERCISE_NAMES, ROOT

PYPLOT = "import matplotlib.pyplot as plt\n"


def run_example(service, source, earlier_sources=(), files=SOLVED_FILES, exercise="ex02_descent"):
    return service.call(
        "runExample", files=files, exercise=exercise, source=source, earlierSources=earlier_sources
    )


@pytest.fixture
def short_timeout_service(answer_key, page_sandbox):
    return ServiceClient(replace(answer_key, limits=Limits(cpu_seconds=0.15)), page_sandbox)


@pytest.mark.parametrize("files", [STUB_FILES, SOLVED_FILES], ids=["stubs", "solutions"])
@pytest.mark.parametrize("exercise", EXERCISE_NAMES)
def test_every_example_of_a_lesson_runs(service, exercise, files):
    blocks = read_lesson(ROOT / "exercises" / f"{exercise}.md")
    sources = [block.source for block in blocks if isinstance(block, CodeBlock)]
    replies = [
        run_example(service, source, sources[:index], files, exercise)
        for index, source in enumerate(sources)
    ]
    assert {reply["error"] for reply in replies} == {""}


def test_example_uses_earlier_names_and_shows_only_its_own_output(service):
    earlier_sources = ["x = 0\nprint('earlier')\n1 / 0", "not valid Python", "y = 1"]
    reply = run_example(service, "print(J(x))\ndJ(y)", earlier_sources)
    assert reply == {"output": "5.25\n-3.0\n", "error": "", "images": []}


def test_traceback_has_only_the_learners_lines(service):
    reply = run_example(service, "print('before')\nJ(0)", files=STUB_FILES)
    assert reply["output"] == "before\n"
    assert [line for line in reply["error"].split("\n") if "File" in line] == [
        '  File "example", line 2, in <module>',
        f'  File "{LOSS_PATH}", line 27, in J',
    ]


def test_missing_name_is_traced_to_its_syntax_error(service):
    files = STUB_FILES | {LOSS_PATH: "def J(theta)\n    return 1\n"}
    cause = f"J could not be defined at {LOSS_PATH}:1 (SyntaxError: expected ':')."
    assert run_example(service, "J(0)", files=files, exercise="ex01")["error"].endswith(cause)
    error = service.call("runFile", files=files, exercise="ex02")["error"]
    assert error.endswith(cause)
    assert "submission_" not in error


def test_missing_name_is_traced_to_a_failed_earlier_example(service):
    error = run_example(service, "ratio", ["ratio = 1 / 0"])["error"]
    assert error.endswith("did not finish (ZeroDivisionError: division by zero).")


def test_output_is_kept_after_a_timeout(short_timeout_service):
    reply = run_example(short_timeout_service, "print('a', end='')\nwhile True: pass")
    assert reply["output"] == "a"
    assert reply["error"] == "The code exceeded the CPU limit of 0.3 s, so it was stopped."


def test_timeout_of_an_earlier_example_is_named(short_timeout_service):
    reply = run_example(short_timeout_service, "1", ["while True: pass"])
    assert reply["error"].startswith("An earlier example")


def test_large_allocation_names_the_memory_limit(service):
    assert "the memory limit of 400 MB" in run_example(service, "np.ones(10**10)")["error"]


def test_output_is_capped(service):
    output = run_example(service, "for _ in range(1000): print('x' * 1000)")["output"]
    assert MAX_OUTPUT_CHARACTERS <= len(output) < MAX_OUTPUT_CHARACTERS + 100
    assert output.endswith("because it is too long.]\n")


def test_example_cannot_affect_a_later_check(service):
    service.check(SOLVED_FILES, "ex01_loss")
    run_example(service, "J.__code__ = (lambda theta: 0).__code__")
    assert service.check(SOLVED_FILES, "ex02_descent")["gradient_descent"]["status"] == "passed"


def test_each_figure_is_an_image_with_its_labels(service):
    source = "plt.plot([1, 2], label='<b>')\nplt.title('T')\nplt.show()\nplt.scatter(1, 2)"
    reply = run_example(service, PYPLOT + source)
    assert (reply["output"], reply["error"]) == ("", "")
    assert [image["altText"].partition(".")[0] for image in reply["images"]] == [
        "Figure 1: T",
        "Figure 2",
    ]
    assert "&lt;b&gt;" in reply["images"][0]["svg"]


@pytest.mark.parametrize("source", ["plt.hist([1])", "plt.plot([1, 2])\nplt.axhline(1)"])
def test_figure_that_cannot_be_faithful_is_not_shown(service, source):
    reply = run_example(service, PYPLOT + source)
    assert reply["images"] == []
    assert "The browser cannot draw this figure." in reply["error"]


def test_file_prints_once_and_then_runs_its_docstring_examples(service):
    source = STUB_FILES[LOSS_PATH].replace("raise NotImplementedError", "return 5.25", 1)
    files = STUB_FILES | {LOSS_PATH: f"{source}    print('main')\nprint('top')\n"}
    output = service.call("runFile", files=files, exercise="ex01_loss")["output"]
    assert output.startswith("main\ntop\nJ(0.0)")
    assert "J(2.5)\n  should be -1.0\n  yours is  5.25\n" in output
    assert output.endswith("Not written yet: dJ.\n")


def test_file_is_unaffected_by_files_that_it_does_not_import(short_timeout_service):
    files = SOLVED_FILES | {LOSS_PATH: "print(1)", DESCENT_PATH: "J = 1\nwhile True: pass"}
    reply = short_timeout_service.call("runFile", files=files, exercise="ex01_loss")
    assert (reply["output"], reply["error"]) == ("1\nNot written yet: J, dJ.\n", "")


def test_docstring_examples_draw_their_figures(service):
    source = STUB_FILES[PLOTS_PATH].replace("raise NotImplementedError", "ax.plot([1, 2])")
    reply = service.call("runFile", files=SOLVED_FILES | {PLOTS_PATH: source}, exercise="ex06")
    assert (len(reply["images"]), reply["error"]) == (2, "")


def test_every_kind_of_stub_runs_as_a_file(examples_key, examples_sandbox):
    service = ServiceClient(examples_key, examples_sandbox)
    files = read_page_files(ROOT / "examples" / "exercises")
    errors = {
        service.call("runFile", files=files, exercise=exercise.name)["error"]
        for exercise in examples_key.graded_exercises
    }
    assert errors == {""}
