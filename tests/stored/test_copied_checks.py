"""An instructor's copy of a file in checks/ from release 0.2.0 finds the names that it uses.

`grader new ex03` copies one exercise, and the copy goes on importing the kit's other files.
"""

import importlib

import pytest

from grader.authoring.loader import load_course
from grader.course import Course

NAMES_USED_BY_RELEASE_0_2_0 = {
    "grader.authoring": "AX Curve Drawing Endless Formula Long finale flat function mark",
    "checks.data": (
        "BEST DOTS MIXED MIXES ON_BOWL ONE_ROW REPEATED SCALES SIZES START THREE_FEATURES TINY X "
        "X_b contours features regression scaled stretch tall vector wide y"
    ),
    "checks.ex01_loss": "J PARABOLA dJ",
    "checks.ex02_descent": "descent",
    "checks.ex03_regression": (
        "ENDS add_bias line_through missing_factor_two missing_two_over_m mse_gradient sum_not_mean"
    ),
    "checks.ex04_normal_equation": "normal_equation",
    "checks.ex05_batch": "batch steepest thetas",
}


@pytest.fixture(scope="module", autouse=True)
def load_kit_course():
    load_course(Course())


@pytest.mark.parametrize(("module_name", "names"), NAMES_USED_BY_RELEASE_0_2_0.items())
def test_imported_names_exist(module_name, names):
    module = importlib.import_module(module_name)
    assert [name for name in names.split() if not hasattr(module, name)] == []


def test_model_attribute_is_the_solution():
    assert importlib.import_module("checks.ex01_loss").dJ.model(3.5) == 2
