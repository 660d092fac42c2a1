"""Finds the owner of a document that is at the top level of a download, such as bao.pdf."""

import re
from pathlib import PurePosixPath

from grader.batch.documents.selection import MARKDOWN_SUFFIXES, get_suffix, is_document_name
from grader.batch.lms.platform import DownloadEntry
from grader.batch.tables import normalize_id

# A file of another type is a submission only if it is named for a known learner.
_ANSWER_SUFFIXES = (*MARKDOWN_SUFFIXES, ".pdf", ".docx")
# A name that has one of these words is not a learner's id.
_GENERIC_WORDS = set(
    """answer answers assignment changelog class exercise exercises feedback glossary grades grading
    guide handout homework hw index instructions lab lecture lesson marking notes questions readme
    report roster rubric slides solution solutions submission syllabus todo untitled week workbook
    writeup written""".split()
)


def parse_loose_document(
    name: str, id_by_normalized_id: dict[str, str], allows_new_learner: bool
) -> DownloadEntry | None:
    """Return an entry for the top-level file `name`, or None if it is no learner's document."""
    if not is_document_name(name):
        return None
    stem = PurePosixPath(name).stem
    learner_id = id_by_normalized_id.get(normalize_id(stem))
    if learner_id is None and allows_new_learner and get_suffix(name) in _ANSWER_SUFFIXES:
        is_generic = not _GENERIC_WORDS.isdisjoint(re.findall("[a-z]+", stem.lower()))
        # "bao_part2.pdf" may be bao's, or somebody else's.
        is_ambiguous = normalize_id(re.split(r"[\W_]", stem)[0]) in id_by_normalized_id
        if not is_generic and not is_ambiguous:
            learner_id = stem
    return DownloadEntry(name, learner_id=learner_id, file_name=name) if learner_id else None
