"""What the course's plots say about a submission, in a notebook and on a feedback page."""

import pytest
from msgspec.structs import replace

from grader.grading.pipeline import SubmissionGrader
from grader.learner import notebook_plots, show
from tests.helpers import HALF_SLOPE, build_script, build_submission, write_files

INCORRECT_NOTE = "Drawn with your dJ, which is incorrect."


@pytest.fixture
def create_grader(answer_key, sandbox):
    def create_grader(script, key=answer_key):
        return SubmissionGrader(key, build_submission(mine=script), sandbox)

    return create_grader


@pytest.fixture
def displayed(monkeypatch):
    """The objects that `notebook_plots` has displayed."""
    objects = []
    monkeypatch.setattr(notebook_plots, "display", lambda value, raw=False: objects.append(value))
    return objects


def compute_first_panels(grader, name, **option_values):
    return show.compute_panels(grader, show.find_plots(grader.key, name)[0], option_values)


@pytest.mark.parametrize("has_references", [True, False])
def test_plot_names_an_incorrect_dependency(has_references, create_grader, answer_key):
    key = answer_key if has_references else replace(answer_key, references={})
    grader = create_grader(build_script(dJ=HALF_SLOPE), key)
    actual_panel, expected_panel = compute_first_panels(grader, "gradient_descent")
    assert (actual_panel.notes, expected_panel.notes) == ([INCORRECT_NOTE], [])


def test_plot_names_an_indirect_dependency(create_grader):
    grader = create_grader(
        build_script(
            predict="def predict(X_b, theta):\n    return X_b @ theta + 1",
            mse_gradient="def mse_gradient(X, y, t): return (predict(X, t) - y) @ X * 2 / len(y)",
        )
    )
    actual_panel, _ = compute_first_panels(grader, "batch_gradient_descent")
    assert actual_panel.notes == ["Drawn with your predict, which is incorrect."]


@pytest.mark.parametrize("stub", ["", "def dJ(theta):\n    raise NotImplementedError"])
def test_plot_names_a_missing_dependency(stub, create_grader):
    actual_panel, _ = compute_first_panels(create_grader(build_script(dJ=stub)), "ex02")
    assert actual_panel.notes[-1] == "Your code uses dJ, which is not written yet."


def test_handout_says_why_it_has_no_expected_panel(create_grader, answer_key):
    grader = create_grader(build_script(), replace(answer_key, references={}))
    (panel,) = compute_first_panels(grader, "ex02", eta=0.1)
    assert panel.heading == "Yours"
    assert panel.notes == ["The expected result is shown only for the default options."]


def test_feedback_page_has_an_image_for_each_panel(run_cli, tmp_path):
    write_files(tmp_path, {"class/bao.py": build_script(["J", "dJ"], dJ=HALF_SLOPE)})
    run_cli("grade", tmp_path / "class", "--out", tmp_path / "out")
    (page_path,) = (tmp_path / "out").rglob("bao*.html")
    page = page_path.read_text("utf-8")
    assert page.count("<img ") == 2
    assert INCORRECT_NOTE in page


@pytest.mark.parametrize(
    ("name", "eta"),
    [
        *(("ex05", eta) for eta in (0.5, 0.6, 1.0)),
        *(("ex02", eta) for eta in (1.05, 1.2)),
        ("plot_gradient_descent", 0.5),
        ("ex09", 1.0),
    ],
)
def test_divergence_is_stated(name, eta, create_grader):
    grader = create_grader(build_script())
    plot = show.select_plots(grader.key, name, {"eta": eta})[0]
    (panel,) = show.compute_panels(grader, plot, {"eta": eta})
    assert "leaves the plot" in panel.notes[0]


def test_check_draws_only_the_plots_of_the_function(create_grader, displayed, answer_key):
    functions = [
        replace(function, plots=[]) if function.name == "J" else function
        for function in answer_key.functions
    ]
    grader = create_grader(build_script(), replace(answer_key, functions=functions))
    notebook_plots.display_check_plots(grader, "J")
    assert displayed == []
    notebook_plots.display_check_plots(grader, "predict")
    (bundle,) = displayed
    assert bundle["text/html"].count("<img ") == 1
    assert "4.215" not in bundle["image/svg+xml"]


def test_gradient_check_is_drawn_only_with_its_functions(create_grader, displayed, capsys):
    notebook_plots.display_plots(create_grader(build_script(["numerical_gradient"])), "ex08", {})
    assert len(displayed) == 1
    assert capsys.readouterr().out == "For more plots, write mse, mse_gradient.\n"
    notebook_plots.display_plots(create_grader(build_script()), "ex08", {})
    assert "gradient check" in displayed[-1]["text/plain"]


def test_notebook_sliders_start_at_the_initial_values(create_grader, displayed):
    pytest.importorskip("ipywidgets")
    calls = []
    notebook_plots.display_sliders(
        create_grader(build_script()), "ex02", calls.append, {"steps": 33.0}
    )
    displayed[0].children[2].value = 7
    assert calls == [{"eta": 0.8, "start": 0.0, "steps": steps} for steps in (33, 7)]


def test_plot_without_options_has_no_sliders(create_grader, displayed, capsys):
    calls = []
    notebook_plots.display_sliders(create_grader(build_script()), "ex01", calls.append)
    assert (calls, displayed, capsys.readouterr().out) == ([{}], [], "")
