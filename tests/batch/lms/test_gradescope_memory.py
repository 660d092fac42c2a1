"""The memory that reading a Gradescope export takes."""

import tracemalloc

from grader.batch.download import read_download
from tests.helpers import write_files


def test_submission_history_is_not_loaded_into_memory(tmp_path):
    history = "  - [a, b]\n" * 30_000
    metadata = f"submission_1:\n  :history:\n{history}  :submitters:\n  - :sid: 012\n"
    write_files(tmp_path / "class", {"submission_metadata.yml": metadata, "submission_1/hw.py": ""})
    tracemalloc.start()
    download = read_download(tmp_path / "class", tmp_path / "out")
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 10e6
    assert [learner.id for learner in download.learners] == ["012"]
