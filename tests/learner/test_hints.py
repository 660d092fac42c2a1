"""`grader hint`, its stored progress and its cache."""

import json

import pytest

from grader.errors import UserError
from grader.learner.hint_cache import HintCache
from grader.learner.hints import HINT_PROGRESS_PATH, HintSequence, reveal_next_hint
from grader.learner.workspace import Workspace
from grader.reporting.styled_line import StyledLine
from tests.helpers import HALF_SLOPE, build_script, write_files


def build_sequence(mistake_id="sign", hints=("first", "second")):
    return HintSequence(
        heading=[StyledLine("f is wrong.", "red")],
        function_name="f",
        mistake_id=mistake_id,
        hints=list(hints),
    )


def read_progress(root):
    return json.loads((root / HINT_PROGRESS_PATH).read_text())


def test_each_request_reveals_one_more_hint_for_the_current_mistake(workspace, run_cli):
    assert "Hint 1 of 3: What does the formula for J" in run_cli("hint")

    write_files(workspace, {"exercises/mine.py": build_script(dJ=HALF_SLOPE)})
    outputs = [run_cli("hint") for _ in range(4)]
    assert [output.count("Hint ") for output in outputs] == [1, 2, 3, 4]
    assert "what happens to the exponent" in outputs[0]
    assert ["2 * (theta - 2.5)" in output for output in outputs] == [False, False, False, True]

    wrong_sign = "def dJ(t):\n    return 5 - 2 * t"
    write_files(workspace, {"exercises/mine.py": build_script(dJ=wrong_sign)})
    assert run_cli("hint", "dJ").count("Hint ") == 1
    assert "Did you mean dJ?" in run_cli("hint", "dj", status=2)


def test_only_the_newest_hint_is_colored(tmp_path):
    reveal_next_hint(tmp_path, build_sequence())
    assert reveal_next_hint(tmp_path, build_sequence())[1:] == [
        StyledLine("Hint 1 of 2: first"),
        StyledLine("Hint 2 of 2: second", "cyan"),
        StyledLine("That was the last hint. To step through it: grader debug f"),
    ]


def test_progress_is_stored_for_each_mistake_up_to_its_hint_count(tmp_path):
    for mistake_id in ("sign", "sign", "sign", "shape"):
        reveal_next_hint(tmp_path, build_sequence(mistake_id))
    assert read_progress(tmp_path) == {"format": 1, "given": {"f/sign": 2, "f/shape": 1}}


def test_negative_stored_count_restarts_at_the_first_hint(tmp_path):
    write_files(tmp_path, {HINT_PROGRESS_PATH: '{"format": 1, "given": {"f/sign": -5}}'})
    reveal_next_hint(tmp_path, build_sequence())
    assert read_progress(tmp_path)["given"] == {"f/sign": 1}


def test_sequence_without_hints_stores_no_progress(tmp_path):
    assert reveal_next_hint(tmp_path, build_sequence(hints=())) == []
    assert not (tmp_path / HINT_PROGRESS_PATH).exists()


@pytest.mark.parametrize(
    ("content", "message"), [("{", "is damaged"), ('{"format": 2}', "newer version")]
)
def test_unreadable_progress_is_reported_and_kept(content, message, tmp_path):
    write_files(tmp_path, {HINT_PROGRESS_PATH: content})
    with pytest.raises(UserError, match=message):
        reveal_next_hint(tmp_path, build_sequence())
    assert (tmp_path / HINT_PROGRESS_PATH).read_text() == content


@pytest.fixture
def cached_workspace(tmp_path):
    """A workspace whose hint cache has a sequence for the name "f"."""
    write_files(tmp_path, {"exercises/hw.py": "x = 1"})
    workspace = Workspace(tmp_path, tmp_path / "exercises")
    HintCache(workspace, "f").write_sequence(build_sequence())
    return workspace


def test_cache_returns_the_sequence_only_for_the_same_name(cached_workspace):
    assert HintCache(cached_workspace, "f").read_sequence() == build_sequence()
    assert HintCache(cached_workspace, "g").read_sequence() is None


@pytest.mark.parametrize(
    "changed_path",
    ["exercises/hw.py", "exercises/new.py", "grader.toml", ".grader/hint_sequence.cache"],
)
def test_cache_misses_after_a_file_changes(changed_path, cached_workspace):
    write_files(cached_workspace.root, {changed_path: "x = 2"})
    assert HintCache(cached_workspace, "f").read_sequence() is None
