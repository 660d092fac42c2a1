"""Reading the written work in one submission."""

import random

import PIL.Image
import pytest

from grader.batch.digests import hash_bytes
from grader.batch.documents import limits
from grader.models.written_work import Image, Passage
from tests.batch.documents.helpers import (
    PNG,
    PNG_BASE64,
    build_cell,
    build_notebook,
    build_pdf,
    encode_png,
    read_documents,
)
from tests.helpers import ROOT

IMAGES = (Image("image/png", PNG, hash_bytes(PNG)),)
ENCRYPTION = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O ({'o' * 32}) /U ({'u' * 32}) >>"


def read_document(tmp_path, name, content):
    return read_documents(tmp_path, {name: content})[name]


def test_notebook_has_a_passage_for_each_cell_with_written_work(tmp_path):
    bundle = {"image/png": PNG_BASE64 + "\n"}
    notebook = build_notebook(
        build_cell(
            "markdown", ["A\r\n", "![a](attachment:a%20b.png)"], attachments={"a b.png": bundle}
        ),
        build_cell("code", "x = 1", outputs=[{"output_type": "stream", "text": "1"}]),
        build_cell("code", "plot()", outputs=[{"output_type": "display_data", "data": bundle}]),
        build_cell("raw", "*B*"),
        build_cell("markdown", f"![c](data:image/png;base64,{PNG_BASE64})"),
    )
    assert read_document(tmp_path, "hw.ipynb", notebook).passages == [
        Passage("A", IMAGES, cell_index=0),
        Passage("", IMAGES, code="plot()", cell_index=2),
        Passage("*B*", is_markdown=False, cell_index=3),
        Passage("", IMAGES, cell_index=4),
    ]


def test_notebook_with_invalid_outputs_keeps_its_text(tmp_path):
    notebook = build_notebook(build_cell("code", "x", outputs=[1]), build_cell("markdown", "A"))
    assert read_document(tmp_path, "hw.ipynb", notebook).passages == [Passage("A", cell_index=1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_is_read_in_any_common_encoding(tmp_path, encoding, newline):
    document = read_document(tmp_path, "Answers.TXT", f"It’s{newline}café".encode(encoding))
    assert document.passages == [Passage("It’s\ncafé", is_markdown=False)]


@pytest.mark.parametrize(
    "link",
    [
        "![a](figures/my%20plot.png)",
        '![a](<./figures/my plot.png> "title")',
        r"![a](C:\Users\me\My Plot.PNG)",
        '<img width=9 src="figures/my plot.png">',
        f"![][1]\n\n[1]: <data:image/png;base64,{PNG_BASE64}>",
    ],
)
def test_linked_image_stays_under_its_heading(tmp_path, link):
    files = {"a.md": f"# One\n{link}\n# Two", "figures/my plot.png": PNG}
    passages = read_documents(tmp_path, files)["a.md"].passages
    assert [(passage.text.strip(), passage.images) for passage in passages] == [
        ("# One", IMAGES),
        ("# Two", ()),
    ]


def test_image_outside_the_submission_is_not_read(tmp_path):
    (tmp_path / "secret.png").write_bytes(PNG)
    text = f"![a](../secret.png) ![b]({tmp_path}/secret.png)"
    assert read_document(tmp_path / "ana", "a.md", text).passages == [Passage(text)]


def test_only_an_unlinked_image_is_a_document(tmp_path):
    files = {"a.md": "![a](a.png)", "a.png": PNG, "photo.png": PNG}
    assert list(read_documents(tmp_path, files)) == ["a.md", "photo.png"]


def test_large_image_is_downscaled(tmp_path):
    noise = PIL.Image.frombytes("L", (1300, 400), random.Random(0).randbytes(1300 * 400))
    (passage,) = read_document(tmp_path, "a.png", encode_png(noise)).passages
    assert 0 < len(passage.images[0].data) <= limits.MAX_IMAGE_BYTES


def test_kit_files_and_data_files_are_skipped(tmp_path):
    kit_paths = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("exercises/**/*.*")]
    files = {path.relative_to(ROOT).as_posix(): "text" for path in kit_paths}
    files["README.md"] = (ROOT / "README.md").read_bytes()
    files.pop("exercises/workbook.ipynb", None)
    files |= {"data/a.txt": "text", "requirements.txt": "numpy", "a.txt": "x,y\n" + "1,2\n" * 999}
    answers = {"docs/answers.md": "text", "exercises/ex01_answers.md": "text"}
    assert list(read_documents(tmp_path, files | answers)) == list(answers)


@pytest.mark.parametrize(
    ("name", "content", "expected_cause"),
    [
        ("a.docx", b"PK", ".docx files are not supported"),
        ("a.txt", b"\x00\x01", "not text"),
        ("a.md", "word " * 50_000, "200,000 characters"),
        ("a.md", "![a](data:image/png;base64,AAAA)\n\n" * 61, "60 images"),
        ("a.png", PNG[:30], "is damaged"),
        ("a.pdf", b"%PDF-1.4", "is damaged"),
        ("a.pdf", build_pdf(["A"], trailer=ENCRYPTION), "password"),
    ],
    ids=["docx", "binary", "long", "many images", "image", "damaged", "encrypted"],
)
def test_unread_content_is_reported_in_a_note_and_in_the_answer(
    tmp_path, name, content, expected_cause
):
    document = read_document(tmp_path, name, content)
    assert document.note.startswith(name)
    assert expected_cause in document.note
    assert expected_cause in document.passages[-1].text


def test_different_unread_files_are_different_answers(tmp_path):
    assert read_document(tmp_path, "a.doc", b"1") != read_document(tmp_path, "a.doc", b"2")


def test_pdf_pages_have_text_and_up_to_the_limit_an_image(tmp_path):
    texts = [f"Page {number}" for number in range(limits.MAX_PDF_IMAGE_COUNT + 1)]
    *pages, notice = read_document(tmp_path, "a.pdf", build_pdf(texts)).passages
    assert [page.text for page in pages] == texts
    assert [len(page.images) for page in pages] == [1] * limits.MAX_PDF_IMAGE_COUNT + [0]
    assert "21 pages" in notice.text


def test_pdf_that_exceeds_the_cpu_limit_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PDF_CPU_SECONDS", 0.7)
    document = read_document(tmp_path, "a.pdf", build_pdf(["A"], form_depth=12))
    assert "exceeded the CPU limit" in document.note
