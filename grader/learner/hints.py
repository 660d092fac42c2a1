"""The hint command: reveals one more hint on each request, and stores how many it has revealed.

This module must load without NumPy, so that a repeated `grader hint` is instant. The part that
needs a grader is in `hint_builder`.
"""

from pathlib import Path

import msgspec

from grader.atomic_write import write_atomically
from grader.errors import UserError, require_supported_format
from grader.learner.workspace import STATE_DIRECTORY_NAME
from grader.reporting.styled_line import StyledLine

HINT_PROGRESS_FORMAT = 1
HINT_PROGRESS_PATH = Path(STATE_DIRECTORY_NAME, "hints.json")  # Relative to the workspace's root.


class HintSequence(msgspec.Struct, kw_only=True):
    """The hints for one function's current mistake, in the order in which they are revealed."""

    heading: list[StyledLine]  # Describes the mistake, or says that there is none.
    function_name: str = ""
    mistake_id: str = ""  # The function's status, if no mistake was diagnosed.
    hints: list[str] = []


class HintProgress(msgspec.Struct):
    """The content of hints.json, which is a stored format."""

    format: int = HINT_PROGRESS_FORMAT
    # The number of revealed hints, by "function_name/mistake_id".
    revealed_counts: dict[str, int] = msgspec.field(default_factory=dict, name="given")


def reveal_next_hint(workspace_root: Path, sequence: HintSequence) -> list[StyledLine]:
    """Record that one more hint of `sequence` is revealed, and return all the revealed ones."""
    if not sequence.hints:
        return []
    path = workspace_root / HINT_PROGRESS_PATH
    progress = _read_progress(path)
    sequence_id = f"{sequence.function_name}/{sequence.mistake_id}"
    previous_count = max(progress.revealed_counts.get(sequence_id, 0), 0)
    revealed_count = min(previous_count + 1, len(sequence.hints))
    progress.revealed_counts[sequence_id] = revealed_count
    write_atomically(path, msgspec.json.encode(progress))
    return _format_hints(sequence, revealed_count)


def _read_progress(path: Path) -> HintProgress:
    if not path.exists():
        return HintProgress()
    try:
        progress = msgspec.json.decode(path.read_bytes(), type=HintProgress)
    except msgspec.MsgspecError as error:
        raise UserError(f"{path} is damaged ({error}). Delete it to reset the hints.") from error
    require_supported_format(path, progress.format, HINT_PROGRESS_FORMAT)
    return progress


def _format_hints(sequence: HintSequence, revealed_count: int) -> list[StyledLine]:
    """Return the first `revealed_count` hints, the newest in color, and then the next action."""
    hint_count = len(sequence.hints)
    lines = [StyledLine("")]
    for hint_number, hint in enumerate(sequence.hints[:revealed_count], 1):
        color = "cyan" if hint_number == revealed_count else None
        lines.append(StyledLine(f"Hint {hint_number} of {hint_count}: {hint}", color))
    if revealed_count < hint_count:
        next_action = "Ask again for the next one."
    else:
        next_action = (
            f"That was the last hint. To step through it: grader debug {sequence.function_name}"
        )
    return [*lines, StyledLine(next_action)]
