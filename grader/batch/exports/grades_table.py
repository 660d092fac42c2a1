"""grades.csv: a row for each learner, and a column for each function and manually graded part."""

from grader.batch.record import LearnerRecord
from grader.batch.tables import escape_formula, format_csv
from grader.models.answer_key import AnswerKey


class GradesTable:
    """Collects the rows of grades.csv."""

    def __init__(self, key: AnswerKey) -> None:
        self._part_names = [*(function.name for function in key.functions), *key.manual_points]
        self._rows = [
            [
                "id",
                "name",
                "score",
                "max_score",
                *self._part_names,
                "submitted",
                "late",
                "comment",
                "notes",
            ]
        ]

    def add_record(self, record: LearnerRecord) -> None:
        function_scores = {name: result.score for name, result in record.functions.items()}
        points = function_scores | record.overridden_points
        cells = [
            record.id,
            record.name,
            record.score,
            record.max_score,
            *(points.get(name) for name in self._part_names),
            record.submitted_at,
            "late" if record.is_late else "",
            record.comment,
            " ".join(record.notes),
        ]
        self._rows.append(["" if cell is None else escape_formula(str(cell)) for cell in cells])

    def encode_csv(self) -> bytes:
        text = format_csv(self._rows)
        # Excel needs the byte order mark for anything beyond ASCII.
        return text.encode("ascii" if text.isascii() else "utf-8-sig")
