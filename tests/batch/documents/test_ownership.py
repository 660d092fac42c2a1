"""Documents reach the right learner in each platform's download."""

import pytest

from grader.batch.store.document_store import DocumentStore
from grader.batch.submission_spool import spool_download
from tests.helpers import write_files

BLACKBOARD = "Lab_ana_attempt_2026-03-0{}-21-26-07"
BRIGHTSPACE = "7-55 - Ana Li - Mar {}, 2026 126 PM"
ONLINE_TEXT = "<p>A &lt; x<sup>2</sup></p><p>é</p>"
GROUP_METADATA = "submission_1:\n  :submitters:\n  - :sid: s1\n  - :sid: s2"


def read_texts(tmp_path, files):
    """Return the text of each document of the download `files`, by learner id."""
    store = DocumentStore(tmp_path / "documents")
    with spool_download(write_files(tmp_path / "class", files), tmp_path / "out", False) as spool:
        texts = {learner.id: [] for learner in spool.learners}
        for learner in spool.learners:
            for reference in learner.documents:
                store.save_compressed(*next(spool.documents.read_compressed({reference.id})))
                texts[learner.id].append(store.find_document(reference.id).passages[0].text)
    return texts


@pytest.mark.parametrize(
    ("files", "expected_texts"),
    [
        pytest.param(
            {
                "ana_1_90_hw.py": "",
                "ana_1_91_a.md": "old",
                "ana_1_92_a-1.md": "A",
                "bao_2_93_b.txt": "B",
                "cy_3_text.html": '<p>C <img data-equation-content="x^2"></p>',
            },
            {"1": ["A"], "2": ["B"], "3": [r"C \(x^2\)"]},
            id="Canvas",
        ),
        pytest.param(
            {
                "Ana_7_assignsubmission_file/hw.py": "",
                "Ana_7_assignsubmission_onlinetext/onlinetext.html": ONLINE_TEXT,
                "Bao_8_assignsubmission_file_b.md": "B",
            },
            {"7": ["A < x^2\n\né"], "8": ["B"]},
            id="Moodle",
        ),
        pytest.param(
            {
                f"{BLACKBOARD.format(1)}.txt": "Name: Ana Li (ana)",
                f"{BLACKBOARD.format(1)}_hw.py": "",
                f"{BLACKBOARD.format(1)}_a.txt": "old",
                f"{BLACKBOARD.format(2)}_a.txt": "A",
            },
            {"ana": ["A"]},
            id="Blackboard",
        ),
        pytest.param(
            {f"{BRIGHTSPACE.format(1)}/a.md": "A", f"{BRIGHTSPACE.format(2)}/hw.py": ""},
            {"7": ["A"]},
            id="Brightspace",
        ),
        pytest.param(
            {
                "submission_metadata.yml": GROUP_METADATA,
                "submission_1/a.md": "A",
            },
            {"s1": ["A"], "s2": ["A"]},
            id="Gradescope",
        ),
        pytest.param(
            {
                "ana/hw.py": "",
                "ana/README.md": "A",
                "bao.py": "",
                "Bao.md": "B",
                "cy.md": "C",
                "README.md": "none",
                "lab3.md": "none",
                "bao_li.md": "none",
            },
            {"ana": ["A"], "bao": ["B"], "cy": ["C"]},
            id="plain",
        ),
    ],
)
def test_documents_reach_their_learner(tmp_path, files, expected_texts):
    assert read_texts(tmp_path, files) == expected_texts
