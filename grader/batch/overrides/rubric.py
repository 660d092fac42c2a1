"""The rubric of each manually graded part: the latest revision of every item in any export."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from grader.errors import UserError
from grader.models.answer_key import AnswerKey
from grader.models.grade import Points, round_points

type ItemKind = Literal["award", "deduction", "deleted"]
type Rubric = dict[tuple[str, str], RubricItem]  # By column and item id.


class RubricItem(Struct, frozen=True, kw_only=True):
    """Points and a comment that a marker gives to an answer with one key."""

    id: str  # A later item sorts later, which determines the number keys.
    column: str  # The manually graded part.
    kind: ItemKind
    points: Points  # Never negative.
    text: str
    revision: str = ""  # A later revision sorts later. Empty for an unchanged default item.
    marker: str = ""  # Who made this revision.
    file_name: str = ""
    export_revision: str = ""  # Of that file.


def build_rubric(key: AnswerKey, exported_items: list[RubricItem]) -> Rubric:
    """Return the two default items of each part of `key`, updated with `exported_items`.

    Raise UserError if two files give different points to the latest revision of an item.
    """
    rubric: Rubric = {}
    for name, max_points in key.manual_points.items():
        for item_id, points, text in [("full", max_points, "Correct"), ("zero", 0, "No answer")]:
            rubric[name, item_id] = RubricItem(
                id=item_id, column=name, kind="award", points=points, text=text
            )
    for item in sorted(exported_items, key=lambda item: (item.revision, item.export_revision)):
        rubric[item.column, item.id] = item
    for item in exported_items:
        latest = rubric[item.column, item.id]
        has_same_effect = (item.kind, item.points) == (latest.kind, latest.points)
        if item.revision == latest.revision and not has_same_effect:
            raise UserError(
                f"One revision of the rubric item {latest.text!r} of {item.column} has different "
                f"points in {item.file_name} and in {latest.file_name}. Undo the edit of the "
                "file, and change the item in review.html."
            )
    return rubric


def select_items(rubric: Rubric, column: str, item_ids: Iterable[str]) -> list[RubricItem]:
    """Return the items of `column` that have `item_ids` and have not been deleted."""
    items = [rubric[column, item_id] for item_id in item_ids]
    return [item for item in items if item.kind != "deleted"]


def compute_item_points(items: list[RubricItem], max_points: float) -> Points | None:
    """Return the awards minus the deductions, from 0 to `max_points`, or None without `items`.

    If there is no award, the deductions are taken from `max_points`.
    """
    if not items:
        return None
    awards = [item.points for item in items if item.kind == "award"]
    deductions = [item.points for item in items if item.kind == "deduction"]
    earned_points = min(sum(awards), max_points) if awards else max_points
    return round_points(max(earned_points - sum(deductions), 0))
