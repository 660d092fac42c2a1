"""Builds the files that learners submit, and reads them as `grader grade` does."""

import base64
import io
import json

import PIL.Image

from grader.batch.documents.conversion import convert_draft
from grader.batch.documents.reader import read_drafts
from grader.submission.files import walk_directory
from grader.submission.loader import load_code_and_list_files
from tests.helpers import write_files


def read_documents(directory, files):
    """Return the ConvertedDocument of each of `files` that has written work, by path."""
    submitted_files = list(walk_directory(write_files(directory, files)))
    drafts = read_drafts(*load_code_and_list_files(submitted_files))
    return {draft.path: convert_draft(draft) for draft in drafts}


def encode_png(bitmap):
    buffer = io.BytesIO()
    bitmap.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


PNG = encode_png(PIL.Image.new("RGB", (8, 8), "red"))
PNG_BASE64 = base64.b64encode(PNG).decode()


def build_notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 2})


def build_cell(cell_type, source, **fields):
    return {"cell_type": cell_type, "source": source, "metadata": {}, **fields}


def build_pdf(page_texts, form_depth=0, trailer=""):
    """Return a PDF file. Each page also draws 10 ** `form_depth` nested forms."""
    objects = {1: "<< /Type /Catalog /Pages 2 0 R >>"}

    def build_stream(content, fields=""):
        return f"<< /Length {len(content)} {fields} >>\nstream\n{content}\nendstream"

    for depth in range(form_depth + 1):
        fields = "/Subtype /Form /BBox [0 0 9 9]"
        if depth:
            fields += f" /Resources << /XObject << /X {9 + depth} 0 R >> >>"
        objects[10 + depth] = build_stream("/X Do " * 10 if depth else "0 0 0 0 re f", fields)
    page_ids = range(100, 100 + 2 * len(page_texts), 2)
    for page_id, text in zip(page_ids, page_texts, strict=True):
        objects[page_id] = (
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 40] /Contents {page_id + 1} 0 R "
            "/Resources << /Font << /F << /Subtype /Type1 /BaseFont /Helvetica >> >> "
            f"/XObject << /X {10 + form_depth} 0 R >> >> >>"
        )
        objects[page_id + 1] = build_stream(f"BT /F 12 Tf 10 10 Td ({text}) Tj ET /X Do")
    kids = " ".join(f"{page_id} 0 R" for page_id in page_ids)
    objects[2] = f"<< /Type /Pages /Kids [{kids}] /Count {len(page_texts)} >>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in objects.items())
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode()
