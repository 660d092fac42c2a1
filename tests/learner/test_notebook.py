"""The learner's commands in a notebook. The tests use a real kernel."""

import sys
import threading

import nbformat
import pytest
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

from grader.submission.loader import load_submission
from tests.helpers import FUNCTION_NAMES, HALF_SLOPE, SOLUTIONS, build_script

ENDLESS_LOOP = "def gradient_descent(*args):\n    while True:\n        pass"
KERNEL_TIMEOUT_SECONDS = 60


@pytest.fixture
def workbook_path(workspace, run_cli):
    run_cli("notebook")
    return workspace / "exercises" / "workbook.ipynb"


def replace_stubs(workbook, source_by_function):
    for cell in workbook.cells:
        function_name = cell.source.partition("(")[0].removeprefix("def ")
        cell.source = source_by_function.get(function_name, cell.source)


def execute_and_save(workbook, path):
    resources = {"metadata": {"path": path.parent}}
    NotebookClient(workbook, timeout=KERNEL_TIMEOUT_SECONDS, resources=resources).execute()
    nbformat.write(workbook, path)


def run_cell(kernel, code, cell_id):
    """Run `code`, as the cell `cell_id` unless that is None, and return the displayed text."""
    request = kernel.session.msg("execute_request", {"code": code, "silent": False})
    request["metadata"] = {"cellId": cell_id} if cell_id else {}
    kernel.shell_channel.send(request)
    output = ""
    while True:
        message = kernel.get_iopub_msg(timeout=KERNEL_TIMEOUT_SECONDS)
        is_reply = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
        if is_reply and message["content"].get("execution_state") == "idle":
            return output
        output += message["content"].get("data", {}).get("text/plain", "")


def collect_outputs(kernel, code, interrupt_after=None):
    """Run `code` and return its outputs. Interrupt it soon after it prints `interrupt_after`."""
    outputs = []

    def record_output(message):
        content = message["content"]
        if output := content.get("text") or content.get("data") or content.get("traceback"):
            outputs.append(output)
            if output == interrupt_after:
                threading.Timer(0.5, kernel.parent.interrupt_kernel).start()

    kernel.execute_interactive(code, output_hook=record_output, timeout=KERNEL_TIMEOUT_SECONDS)
    return outputs


def test_check_grades_the_cells_in_the_kernel(workbook_path, grade_submission):
    workbook = nbformat.read(workbook_path, 4)
    sources = [cell.source for cell in workbook.cells]
    last_index = sources.index('grader.check("gradient_descent")')
    workbook.cells = workbook.cells[: last_index + 1]
    replace_stubs(
        workbook, {"J": SOLUTIONS["J"], "dJ": HALF_SLOPE, "gradient_descent": ENDLESS_LOOP}
    )
    execute_and_save(workbook, workbook_path)
    loss_outputs, derivative_outputs, descent_outputs = (
        cell.outputs for cell in workbook.cells if cell.source.startswith("grader.check")
    )
    assert loss_outputs[0].data["text/plain"] == "J is correct. 4 of 4 points."
    assert "dJ returns half of the derivative" in derivative_outputs[0].data["text/html"]
    assert "image/svg+xml" in derivative_outputs[1].data
    assert "exceeded the CPU limit" in descent_outputs[0].data["text/plain"]
    assert grade_submission(load_submission(workbook_path)).functions["J"].status == "passed"


@pytest.mark.parametrize(("is_solved", "expected_score"), [(False, 0), (True, 100)])
def test_workbook_runs_from_top_to_bottom(
    is_solved, expected_score, workbook_path, grade_submission, answer_key
):
    workbook = nbformat.read(workbook_path, 4)
    nbformat.validate(workbook)
    if is_solved:
        replace_stubs(workbook, SOLUTIONS)
    commands = ['grader.solution("dJ")', "grader.hint()", "grader.check()"]
    workbook.cells += map(nbformat.v4.new_code_cell, commands)
    execute_and_save(workbook, workbook_path)
    solution_cell, _, check_cell = workbook.cells[-len(commands) :]
    assert f" {expected_score}/100" in check_cell.outputs[-1].text
    assert ("The reference" in solution_cell.outputs[0].text) == is_solved
    assert grade_submission(load_submission(workbook_path), answer_key).score == expected_score


@pytest.mark.parametrize("sends_cell_ids", [True, False])
def test_cell_that_runs_again_replaces_its_earlier_version(sends_cell_ids, workspace):
    def run_named_cell(cell_id, code):
        return run_cell(kernel, code, cell_id if sends_cell_ids else None)

    solution = SOLUTIONS["dJ"]
    syntax_error = solution.replace("float:", "float")
    stub = "def dJ(theta):\n    pass"
    misnamed = solution.replace("dJ", "dj")
    with run_kernel(cwd=workspace) as kernel:
        run_named_cell("setup", "import grader")
        for edited_source in (syntax_error, stub, misnamed):
            run_named_cell("derivative", solution)
            assert "dJ is correct" in run_named_cell("check", 'grader.check("dJ")')
            run_named_cell("derivative", edited_source)
            assert "dJ is correct" not in run_named_cell("check", 'grader.check("dJ")')


@pytest.mark.skipif(sys.platform == "win32", reason="The test sends a signal.")
def test_commands_work_without_ipywidgets_and_after_an_interrupt(workspace):
    setup_code = "import grader, sys\nsys.modules['ipywidgets'] = None\n"
    with run_kernel(cwd=workspace) as kernel:
        collect_outputs(kernel, setup_code + build_script(FUNCTION_NAMES[:3]))
        plot_data, advice = collect_outputs(kernel, 'grader.explore("ex02")')
        assert "image/svg+xml" in plot_data
        assert "install ipywidgets" in advice

        collect_outputs(kernel, ENDLESS_LOOP)
        slow_check = 'print(end="started", flush=True); grader.check("ex02")'
        outputs = collect_outputs(kernel, slow_check, interrupt_after="started")
        assert outputs == ["started", "Stopped.\n"]
        assert "dJ is correct" in str(collect_outputs(kernel, 'grader.check("dJ")'))


def test_commands_take_a_number_or_the_function_and_never_raise(workspace):
    def get_text(code):
        outputs = collect_outputs(kernel, code)
        assert not any(isinstance(output, list) for output in outputs)  # A list is a traceback.
        return "".join(
            output["text/plain"] if isinstance(output, dict) else output for output in outputs
        )

    script = build_script(FUNCTION_NAMES[:3], dJ="dJ = lambda theta: theta - 2.5")
    with run_kernel(cwd=workspace) as kernel:
        get_text(f"import grader\n{script}")
        assert "Hint 1 of" in get_text("grader.hint(dJ)")
        assert "Hint 2 of" in get_text("grader.hint(name=1)")
        assert get_text("grader.hint(J)").endswith("run: grader.check()\n")
        for code in ("grader.solution()", "grader.solution(dJ, J)"):
            assert get_text(code).endswith('grader.solution("dJ", yes=True)\n')
        assert "The reference" in get_text("grader.solution(1, yes=True)")
        assert "dJ still needs fixing" in get_text("grader.check(gradient_descent)")
        assert "Choose from: eta" in get_text("grader.explore(2, rate=0.5)")
        assert "dJ has lost its docstring" in get_text("grader.examples(dJ)")
        assert get_text("grader.watch()").endswith("grader.check()\n")
        for command in ("check", "hint", "show", "explore", "solution", "debug", "examples"):
            assert get_text(f"grader.{command}(dJ(0))").startswith("-2.5 is not a function")


def test_explore_draws_nothing_until_the_function_is_written(workspace):
    with run_kernel(cwd=workspace) as kernel:
        (output,) = collect_outputs(kernel, 'import grader\ngrader.explore("ex05")')
    assert output.startswith("Write batch_gradient_descent")


def test_debugger_lists_source_without_visible_escape_codes(workspace):
    with run_kernel(cwd=workspace) as kernel:
        collect_outputs(kernel, f"import grader\n{HALF_SLOPE}")
        messages = []
        kernel.execute_interactive(
            "grader.debug(dJ)",
            output_hook=messages.append,
            stdin_hook=lambda request: kernel.input("q"),
            allow_stdin=True,
            timeout=KERNEL_TIMEOUT_SECONDS,
        )
    assert "return theta - 2.5" in "".join(each["content"].get("text", "") for each in messages)
