"""Reading a lesson, and the files that it links to."""

from pathlib import Path

import pytest

from grader.learner.lesson import TextBlock, collect_linked_files, read_lesson
from tests.helpers import write_files


def test_figures_and_glossary_are_linked_files(tmp_path):
    lesson = "![a [b]](figures/a.png)\r\n\r\nSee [terms](glossary.md)."
    files = {"lesson.md": lesson, "figures/a.png": "", "figures/b.png": "", "glossary.md": ""}
    write_files(tmp_path, files)
    linked_files = collect_linked_files(tmp_path / "lesson.md")
    assert list(linked_files) == [Path("figures/a.png"), Path("glossary.md")]


@pytest.mark.parametrize(
    "target",
    ["../answer.png", "{root}/answer.png", "missing.png", "notes.py", "https://a.test/a.png"],
)
def test_other_images_stay_in_the_text_and_are_not_linked_files(target, tmp_path):
    image = f"![a]({target.format(root=tmp_path.as_posix())})"
    write_files(
        tmp_path, {"exercises/lesson.md": image, "exercises/notes.py": "", "answer.png": ""}
    )
    lesson_path = tmp_path / "exercises" / "lesson.md"
    assert read_lesson(lesson_path) == [TextBlock(image)]
    assert collect_linked_files(lesson_path) == {}
