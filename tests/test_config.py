"""grader.toml: valid settings change the key, and invalid ones are reported with their fix."""

import pytest

from grader.config import Settings, find_exercise
from grader.errors import UserError


@pytest.fixture
def apply_settings(answer_key, tmp_path):
    """A function that returns the public key with the settings in a TOML text applied."""

    def apply_settings(text, encoding="utf-8"):
        path = tmp_path / "grader.toml"
        path.write_bytes(text.encode(encoding))
        return Settings(path).apply_to_key(answer_key)

    return apply_settings


def get_names(items):
    return [item.name for item in items]


def test_missing_file_leaves_the_key_unchanged(answer_key, tmp_path):
    settings = Settings(tmp_path / "grader.toml")
    assert settings.values == {}
    assert settings.apply_to_key(answer_key) == answer_key


def test_exercises_points_and_limits_are_read_from_a_file_with_a_bom_and_crlf(apply_settings):
    key = apply_settings(
        '\ufeffexercises = ["ex01", 2]\r\n[points]\r\ndJ = 0.5\r\n[limits]\r\ncpu_seconds = 3'
    )
    points = {function.name: function.points for function in key.functions}
    assert points == {"J": 4, "dJ": 0.5, "gradient_descent": 16}
    assert key.max_score == 20.5
    assert key.limits.cpu_seconds == 3
    assert key.final_checks == []


@pytest.mark.parametrize(("selector", "max_score"), [("core", 64), ("CORE", 64), ("all", 100)])
def test_core_and_all_select_groups_of_exercises(selector, max_score, apply_settings):
    assert apply_settings(f'exercises = "{selector}"').max_score == max_score


def test_earlier_exercises_become_prerequisites(apply_settings):
    key = apply_settings('exercises = "EX02"')
    assert get_names(key.functions) == ["gradient_descent"]
    assert get_names(key.prerequisites) == ["J", "dJ"]


def test_integer_points_stay_integers(apply_settings):
    key = apply_settings("[points]\nJ = 3\n[by_hand]\nwritten = 10\nplot = 2.5")
    assert repr(key.get_function("J").points) == "3"
    assert repr(key.manual_points) == "{'written': 10, 'plot': 2.5}"


def test_title_imports_near_share_and_memory_limit_are_normalized(apply_settings):
    key = apply_settings(
        'title = " Lab 3 "\nimports = ["tqdm", "attr", "tqdm"]\nnear_share = 0\n'
        "[limits]\nmemory_mb = 250.5"
    )
    assert key.title == "Lab 3"
    assert key.limits.imports == ("attr", "tqdm")
    assert key.near_miss_share == 0
    assert key.limits.memory_mb == 250


@pytest.mark.parametrize(
    ("text", "message_pattern"),
    [
        ('exercise = "core"', "Did you mean exercises?"),
        ("exercises = core", "quotes"),
        ("exercises = []", r'exercises: write .* \["ex01"\]'),
        ('exercises = ["ex10"]', "exercises: There is no exercise called 'ex10'"),
        ("points = 3", r"points: write \[points\] on a line"),
        ("[points]\ndj = 1", "points.dj: .* Did you mean dJ?"),
        ('[points]\ndJ = "4"', "points.dJ: write a number"),
        ("[points]\ndJ = nan", "points.dJ: write a number"),
        ("[points]\ndJ = true", "points.dJ: write a number"),
        ("exercises = 1", "exercises: write"),
        ("exercises = [1]\n[points]\nJ = 0\ndJ = 0", "every function is worth 0"),
        ('[points]\nexercises = "core"', "move that line to the top"),
        ("[limits]\nmemory_mb = 1", "limits.memory_mb: write a number from 100"),
        ("[limits]\ncpu_second = 1", "limits.cpu_second: .* Did you mean cpu_seconds?"),
        ("[points]\nwritten = 10", r"go under \[by_hand\]"),
        ("[by_hand]\nscore = 10", "by_hand.score: choose a name"),
        ("[by_hand]\nplot = 1\nPlot = 1", "by_hand.Plot: choose a name"),
        ("near_share = 1", "near_share: write a number from 0 to 0.99"),
        ('imports = ["grader"]', "would expose the solutions"),
        ('imports = ["scikit-learn"]', "names that follow `import`"),
        ("imports = [1]", "names that follow `import`"),
        ("title = 3", "title: write"),
        ('title = " "', "title: write"),
        ("format = 2", "Upgrade"),
    ],
)
def test_invalid_setting_is_reported_with_its_file_name_and_fix(
    text, message_pattern, apply_settings
):
    with pytest.raises(UserError, match=rf"grader\.toml.*{message_pattern}"):
        apply_settings(text)


def test_file_that_is_not_utf_8_is_rejected(apply_settings):
    with pytest.raises(UserError, match="Save it as UTF-8"):
        apply_settings('title = "Lab 3"', encoding="utf-16")


@pytest.mark.parametrize(
    "name",
    [
        *["ex01_loss", "ex01", "1", "01", "ex1", "Ex01", "exercise 1", "dJ"],
        *["ex01_loss.py", "ex01_loss.md", "exercises/ex01_loss.py", r".\exercises\ex01_loss.py"],
    ],
)
def test_exercise_is_found_by_name_prefix_number_or_function(name, answer_key):
    assert find_exercise(answer_key.exercises, name).name == "ex01_loss"


@pytest.mark.parametrize("name", ["", "ex", "0", "-1", "1.0", "ex01_descent", "ex01_loss.txt"])
def test_malformed_exercise_name_is_rejected(name, answer_key):
    with pytest.raises(UserError, match="There is no exercise"):
        find_exercise(answer_key.exercises, name)
