"""Grading of the classes and methods in tests/courses/classes/."""

import pytest
from msgspec.structs import replace

from grader.grading.pipeline import SubmissionGrader
from grader.learner.names import resolve_name
from grader.models.submission import SourceFile, Submission
from tests.helpers import ROOT, build_submission, load_course_key

COURSE = ROOT / "tests" / "courses" / "classes"
SOLUTION = (COURSE / "solutions" / "ex10_models.py").read_text("utf-8")
STUB = (COURSE / "exercises" / "ex10_models.py").read_text("utf-8")
INIT, FIT, PREDICT = (f"LinearRegression.{name}" for name in ("__init__", "fit", "predict"))
FIT_BODY = SOLUTION[SOLUTION.index("self.coef_ = np") : SOLUTION.index("\n\n    def predict")]
WRONG_FIT = ("self.coef_ - self.eta", "self.coef_ + self.eta")
WRONG_PREDICT = ("self.coef_ + self.intercept_", "self.coef_ - self.intercept_")
PRIVATE_STATE = (
    "        return self\n",
    "        self._weights = np.r_[self.intercept_, self.coef_]\n        return self\n",
    "self.predict(X) - y",
    "X @ self.coef_ + self.intercept_ - y",
    "return X @ self.coef_ + self.intercept_",
    "return prepend_ones(X) @ self._weights",
)


@pytest.fixture(scope="module")
def key():
    key = load_course_key("classes")
    functions = [function for function in key.functions if function.exercise == "ex10_models"]
    return replace(key, functions=functions, final_checks=[])


def edit_solution(*old_and_new_texts):
    source = SOLUTION
    for old, new in zip(old_and_new_texts[::2], old_and_new_texts[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def get_unpassed_statuses(result):
    return {name: each.status for name, each in result.functions.items() if each.status != "passed"}


def get_highlighted_texts(result):
    return [
        listing.text.split("\n")[line - listing.first_line][start:end]
        for listing in result.listings
        for line, start, end in listing.highlights
    ]


@pytest.mark.parametrize(
    "edits",
    [
        PRIVATE_STATE,
        (
            "class LinearRegression:\n    def __init__(self, eta, epochs=3):\n"
            "        self.eta = eta\n        self.epochs = epochs\n",
            "from dataclasses import dataclass\n@dataclass\nclass LinearRegression:\n"
            "    eta: float\n    epochs: int = 3\n",
        ),
        (
            "class LinearRegression:",
            "class Base:\n    __slots__ = ('eta', 'epochs', 'coef_', 'intercept_')",
            "def compute_error",
            "class LinearRegression(Base):\n    __slots__ = ()\n\ndef compute_error",
        ),
        (
            "    def predict(self, X):\n        return X @ self.coef_ + self.intercept_",
            "def predict(self, X):\n    return X @ self.coef_ + self.intercept_\n"
            "LinearRegression.predict = predict",
        ),
    ],
    ids=["private-attribute", "dataclass", "inheritance-and-slots", "assigned-method"],
)
def test_correct_class_passes_in_any_style(grade_submission, key, edits):
    assert get_unpassed_statuses(grade_submission(edit_solution(*edits), key)) == {}


def test_stubs_are_not_started(grade_submission, key):
    statuses = get_unpassed_statuses(grade_submission(STUB, key))
    assert statuses == {function.name: "not_started" for function in key.functions}


@pytest.mark.parametrize("cells", [[STUB, SOLUTION], [SOLUTION, STUB]], ids=["after", "before"])
def test_class_in_another_cell_replaces_the_stub(grade_submission, key, cells):
    submission = Submission([SourceFile("hw.ipynb", cells, is_notebook=True)])
    assert get_unpassed_statuses(grade_submission(submission, key)) == {}


@pytest.mark.parametrize(
    ("edits", "name", "highlighted_text"),
    [
        (WRONG_FIT, FIT, "+"),
        (WRONG_PREDICT, PREDICT, "-"),
        ((*PRIVATE_STATE, *WRONG_FIT), FIT, "+"),
        (("self.eta * errors", "eta * errors"), FIT, "eta"),
        (("        return self\n", ""), FIT, None),
        (("def predict(self, X)", "def predict(X)"), PREDICT, "def predict(X)"),
        (("return X @ self.coef_", "return X @ self.coeff_"), PREDICT, "self.coeff_"),
        (("range(self.epochs):", "range(self.epochs)"), FIT, None),
        (("self.epochs = epochs", "self.epoch = epochs"), INIT, "self.epoch"),
        (("    def predict(", "   def predict("), PREDICT, "def predict(self, X):"),
        (("def __init__(self):", "def _init_(self):"), "Stack", "_init_"),
        (("self.items.pop()", "self.items.pop(0)"), "Stack", None),
    ],
    ids=lambda value: value[-1].strip() if isinstance(value, tuple) else "",
)
def test_one_mistake_costs_once_and_is_marked(grade_submission, key, edits, name, highlighted_text):
    result = grade_submission(edit_solution(*edits), key)
    assert get_unpassed_statuses(result) == {name: "failed"}
    failure = result.functions[name]
    assert failure.edit_count == 1
    assert highlighted_text in (None, *get_highlighted_texts(failure))


def test_unwritten_method_costs_only_its_own_points(grade_submission, key):
    result = grade_submission(edit_solution(FIT_BODY, "raise NotImplementedError"), key)
    assert get_unpassed_statuses(result) == {FIT: "not_started"}
    assert result.functions[PREDICT].replaced_dependencies == [FIT]


def test_two_wrong_methods_cost_twice(grade_submission, key):
    result = grade_submission(edit_solution(*WRONG_FIT, *WRONG_PREDICT), key)
    assert get_unpassed_statuses(result) == {FIT: "failed", PREDICT: "failed"}


def test_private_state_of_an_unwritten_method_blocks(key, sandbox):
    submission = build_submission(hw=edit_solution(FIT_BODY, "pass", *PRIVATE_STATE[-2:]))
    grader = SubmissionGrader(key, submission, sandbox)
    assert grader.grade_function(key.get_function(PREDICT)).status == "blocked"


def test_missing_class_blocks_the_function_that_uses_it(key, sandbox):
    submission = build_submission(hw=edit_solution("class LinearRegression", "class Model"))
    grader = SubmissionGrader(key, submission, sandbox)
    assert grader.grade_function(key.get_function("compute_error")).status == "blocked"


def test_method_cannot_take_its_result_from_a_reference_that_calls_its_solution(key, sandbox):
    source = edit_solution(
        FIT_BODY, "pass", "return X @ self.coef_", "return self.fit(X, X[:, 0]).coef_"
    )
    grader = SubmissionGrader(key, build_submission(hw=source), sandbox)
    assert grader.grade_without_search(key.get_function(PREDICT)).replaced_dependencies == []


@pytest.mark.parametrize(
    ("edits", "wrong_name", "blocked_name"),
    [(WRONG_FIT, FIT, PREDICT), (WRONG_PREDICT, PREDICT, FIT)],
)
def test_handout_blocks_only_the_correct_method(key, sandbox, edits, wrong_name, blocked_name):
    submission = build_submission(hw=edit_solution(*edits))
    grader = SubmissionGrader(replace(key, references={}), submission, sandbox)
    assert grader.grade_function(key.get_function(wrong_name)).status == "failed"
    assert grader.grade_function(key.get_function(blocked_name)).status == "blocked"


def test_evidence_is_the_body_of_the_scenario(grade_submission, key):
    lines = (
        grade_submission(edit_solution(*WRONG_FIT), key).functions[FIT].evidence.call.split("\n")
    )
    assert [line.partition(" = ")[0] for line in lines[:3]] == ["X", "y", "eta"]
    assert lines[3:] == [
        "model = LinearRegression(eta).fit(X, y)",
        "model.coef_, model.intercept_",
    ]


@pytest.mark.parametrize(
    ("argument", "name"),
    [("LinearRegression", "LinearRegression"), (FIT, FIT), ("fit", FIT), ("predict", PREDICT)],
)
def test_command_accepts_a_class_or_a_method(key, argument, name):
    assert resolve_name(key, argument) == name


def test_notebook_command_accepts_the_class_or_the_method_itself(key):
    namespace = {}
    exec(SOLUTION, namespace)
    model_class = namespace["LinearRegression"]
    assert resolve_name(key, model_class, namespace) == "LinearRegression"
    assert resolve_name(key, model_class(0.1).predict, namespace) == PREDICT


def test_known_mistake_may_be_a_method(grade_submission, key):
    source = edit_solution("return X @ self.coef_ + self.intercept_", "return X @ self.coef_")
    source = source.replace("self.predict(X) - y", "X @ self.coef_ + self.intercept_ - y")
    assert grade_submission(source, key).functions[PREDICT].mistake_id == "no-intercept"
