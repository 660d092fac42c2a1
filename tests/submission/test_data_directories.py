from grader.submission.loader import load_submission
from grader.zip_writer import build_zip


def test_data_directory_causes_no_read_error(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "hw.py").write_text("x = 1")
    for name in ("a.csv.gz", "broken.zip", "ex10.txt"):
        (tmp_path / "data" / name).write_text("text")
    submission = load_submission(tmp_path)
    assert [source.path for source in submission.sources] == ["hw.py"]
    assert submission.read_errors == []


def test_archive_in_a_data_directory_is_read_if_there_is_no_other_code(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "work.zip").write_bytes(build_zip({"hw.py": b"x = 1"}))
    assert [source.path for source in load_submission(tmp_path).sources] == ["data/work.zip/hw.py"]
