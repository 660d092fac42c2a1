"""How overrides.csv changes the results and exports of `grader grade`."""

import pytest

from grader.batch.tables import read_table
from tests.batch.helpers import (
    EX01_SETTINGS,
    GRADE_CLASS,
    OUTPUT_DIRECTORY,
    STUDENTS,
    read_canvas_upload,
    read_feedback_recipient_ids,
    read_scores,
    read_upload_rows,
    requires_confinement,
)
from tests.helpers import (
    write_files,
)

pytestmark = requires_confinement


def test_override_survives_a_regrade_and_an_edited_table_is_kept(core_class, run_cli):
    run_cli(*GRADE_CLASS)
    overrides_csv = "id;score;comment\r\n7;62,5;Typo, agreed in person\r\n"
    write_files(core_class, {"out/overrides.csv": overrides_csv, "out/grades.csv": "my notes"})
    assert "007: 62 to 62.5" in run_cli(*GRADE_CLASS)
    write_files(core_class, {"class/007/hw.py": "J = 1"})
    assert "The override of 62.5 still applies" in run_cli(*GRADE_CLASS)
    assert read_scores() == {"007": 62.5, "ana": 64}
    assert "Typo, agreed" in (OUTPUT_DIRECTORY / "feedback" / "007.html").read_text()
    assert (OUTPUT_DIRECTORY / "grades-edited-1.csv").read_text() == "my notes"

    write_files(core_class, {"out/overrides.csv": "id,score\nana,640"})
    assert "from 0 to 64" in run_cli(*GRADE_CLASS, status=2)
    write_files(core_class, {"out/overrides.csv": 'id,score,comment\nana,6,"Good\n007,1,Copied\n'})
    assert "line 2" in run_cli(*GRADE_CLASS, status=2)


def test_manual_points_changes_and_absent_learners_reach_the_upload(
    ex01_class, grade_download, run_cli
):
    settings = f'title = "Lab <1>"\n{EX01_SETTINGS}\n[by_hand]\nwritten = 2'
    write_files(ex01_class, {"grader.toml": settings})
    assert "Not graded yet" in grade_download("Canvas", students=STUDENTS[:3])
    assert read_upload_rows() == []
    overrides_path = OUTPUT_DIRECTORY / "overrides.csv"
    assert overrides_path.read_text().strip() == "id,score,written,comment,change"

    overrides_path.write_text(
        "id,score,written,dJ,comment\n"
        "4000,-2,1,,\n"
        "4001,+1,100%,3,\n"
        "4002,,,,\n"
        "s_4003,80%,,,By email\n"
    )
    assert "4002 (Céline Okafor): written" in grade_download("Canvas", students=STUDENTS[:3])
    assert read_scores() == {"4000": 7, "4001": 10, "4002": 0, "s_4003": 8}
    assert read_canvas_upload() == [("4000", "14"), ("4001", "20"), ("4003", "16")]

    grade_without_gradebook = ["grade", "download.zip", "--out", "out"]
    run_cli(*grade_without_gradebook)
    assert read_scores()["s_4003"] == 8
    page = (OUTPUT_DIRECTORY / "feedback" / "4001.html").read_text("utf-8")
    assert "Lab &lt;1&gt;: feedback for Bao Okafor" in page
    assert "Score: 6/8" in run_cli(*grade_without_gradebook, "--only", "bao okafor")


def test_manual_column_named_change_keeps_its_meaning(ex01_class, run_cli):
    files = {
        "grader.toml": f"{EX01_SETTINGS}\n[by_hand]\nchange = 5",
        "out/overrides.csv": "id,change,score change\nbao,5,-1",
    }
    write_files(ex01_class, files)
    run_cli(*GRADE_CLASS)
    assert read_scores()["bao"] == 10


def test_small_bare_total_is_held_until_confirmed(ex01_class, grade_download):
    write_files(ex01_class, {"out/overrides.csv": "id,score\n4001,1"})
    for _ in range(2):
        assert '"1 points" to confirm' in grade_download("Canvas")
        assert read_scores()["4001"] == 6
        assert list(dict(read_canvas_upload())) == ["4000", "4002", "4003"]
        assert read_feedback_recipient_ids() == ["4000", "4002", "4003"]
    write_files(ex01_class, {"out/overrides.csv": "id,score\n4001,1 points"})
    grade_download("Canvas")
    assert read_scores()["4001"] == 1
    assert "4001" in dict(read_canvas_upload())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("comment", ["−2 for lateness", "∇J ok", "é", "很好", "Ã©", "🙂"])
def test_unicode_comment_is_read_as_typed(comment, encoding):
    data = f"id,comment\nana,{comment}\n".encode(encoding)
    assert read_table("table", data, {"id"}).rows[0]["comment"] == comment


@pytest.mark.parametrize(("comment", "encoding"), [("Très bien", "cp1252"), ("Хорошо", "cp1251")])
def test_comment_that_is_not_utf8_is_shown_as_it_was_read(comment, encoding, ex01_class, run_cli):
    write_files(ex01_class, {"out/overrides.csv": f"id,comment\nana,{comment}".encode(encoding)})
    decoded_comment = comment.encode(encoding).decode("cp1252")
    assert f"{decoded_comment!r} is not what you typed" in run_cli(*GRADE_CLASS)
