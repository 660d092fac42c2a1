"""Starting a new exercise, and copying one of the kit's."""

import pytest

from grader.errors import UserError
from grader.packaging.scaffold import create_exercise
from tests.helpers import write_files


def test_new_exercise_is_named_in_its_stub(tmp_path):
    stub_path, *other_paths = create_exercise(tmp_path, "ex42_Sum_squares.py")
    stub = (tmp_path / stub_path).read_text("utf-8")
    assert [path.parent.name for path in other_paths] == ["solutions", "checks"]
    assert stub.startswith('"""Exercise 42: Sum squares.')
    assert "pytest grader -k ex42`" in stub
    assert "def sum_squares_total(values):" in stub


def test_prefix_copies_the_kits_exercise_with_its_lesson(tmp_path):
    paths = create_exercise(tmp_path, "ex01")
    assert [path.as_posix() for path in paths] == [
        "exercises/ex01_loss.py",
        "solutions/ex01_loss.py",
        "checks/ex01_loss.py",
        "exercises/ex01_loss.md",
    ]
    assert (tmp_path / "exercises" / "figures" / "loss-curve.png").exists()


@pytest.mark.parametrize(
    ("name", "message"),
    [("ex42", "not a valid exercise name"), ("ex01_other", "ex01_loss has that number")],
)
def test_unusable_name_is_an_error(name, message, tmp_path):
    with pytest.raises(UserError, match=message):
        create_exercise(tmp_path, name)


def test_edited_stub_is_not_overwritten(tmp_path):
    write_files(tmp_path, {"exercises/ex01_loss.py": "# Edited."})
    with pytest.raises(UserError, match="already exists"):
        create_exercise(tmp_path, "ex01")
    assert not (tmp_path / "checks").exists()
