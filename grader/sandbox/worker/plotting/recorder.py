"""The interface that the fake and the real matplotlib both implement."""

from typing import Any, NamedTuple, Protocol

import numpy as np


class RecordedPoints(NamedTuple):
    """What was drawn. Each array has one (x, y) row for each point."""

    lines: list[np.ndarray]  # One array for each line.
    dots: list[np.ndarray]  # One array for each set of unconnected markers.


class PlotRecorder(Protocol):
    """Records the points that code draws, whether through the axes or through pyplot."""

    def start_recording(self) -> Any:
        """Discard the recorded points, and return the empty axes to pass to the code."""

    def get_recorded_points(self) -> RecordedPoints:
        """Return the points that were drawn since `start_recording`."""
