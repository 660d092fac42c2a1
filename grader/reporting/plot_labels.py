"""Places each label at the position near its point where it overlaps the least."""

import math

import numpy as np

from grader.reporting.drawing import (
    AXES_HEIGHT,
    AXES_SIZE,
    AXES_WIDTH,
    Dots,
    Line,
    Shape,
    Text,
    measure_text,
)

_HALF_HEIGHT = 6  # Of a label, in pixels, as are the other lengths.
_BASELINE_OFFSET = 4
_PADDING = 2
_GAPS = (6, 11, 18, 27, 38)  # Between a point and the edge of its label.
_MAX_GAP_WITHOUT_LEADER = 11
_LEADER_COLOR = "#555555"
_DIAGONAL = math.sqrt(0.5)
# In order of preference.
_DIRECTIONS = (
    *((0, -1), (0, 1), (1, 0), (-1, 0)),
    *((x * _DIAGONAL, y * _DIAGONAL) for y in (-1, 1) for x in (1, -1)),
)
_SAMPLE_SPACING = 2
_LABEL_WEIGHT = 5  # The cost of covering a pixel of another label. That of a shape is 1.


def position_labels(
    labels: list[tuple[np.ndarray, str]], shapes: list[Shape]
) -> tuple[list[Text], list[Line]]:
    """Return a Text for each (point, content), and a leader line for each that is far from it."""
    if not labels:
        return [], []
    costs = _rasterize_shapes(shapes)
    texts, leaders = [], []
    for point, content in labels:
        half_width = measure_text(content) / 2
        x, y, gap = _choose_position(point, half_width, costs)
        costs[_get_box(x, y, half_width)] = _LABEL_WEIGHT
        texts.append(Text(x, y + _BASELINE_OFFSET, content))
        if gap > _MAX_GAP_WITHOUT_LEADER:
            reach = np.array([half_width, _HALF_HEIGHT]) + _PADDING
            nearest_point = np.clip(point, [x, y] - reach, [x, y] + reach)
            leaders.append(Line(np.array([point, nearest_point]), _LEADER_COLOR, width=0.7))
    return texts, leaders


def _choose_position(
    point: np.ndarray, half_width: float, costs: np.ndarray
) -> tuple[float, float, float]:
    """Return the center of a label, and its gap from `point`. Ties go to the nearest position."""
    point_x, point_y = point.tolist()
    best_position, best_cost = (point_x, point_y, 0), math.inf
    offsets = [(0, (0, 0)), *((gap, direction) for gap in _GAPS for direction in _DIRECTIONS)]
    for gap, (direction_x, direction_y) in offsets:
        x = point_x + direction_x * (gap + half_width)
        y = point_y + direction_y * (gap + _HALF_HEIGHT)
        x = min(max(x, half_width + _PADDING), AXES_WIDTH - half_width - _PADDING)
        y = min(max(y, _HALF_HEIGHT + _PADDING), AXES_HEIGHT - _HALF_HEIGHT - _PADDING)
        cost = costs[_get_box(x, y, half_width)].sum()
        if cost < best_cost:
            best_position, best_cost = (x, y, gap), cost
        if cost == 0:
            break
    return best_position


def _get_box(x: float, y: float, half_width: float) -> tuple[slice, slice]:
    """Return the index of the pixels that a label centered at (`x`, `y`) covers, with padding."""
    reach_x, reach_y = half_width + _PADDING, _HALF_HEIGHT + _PADDING
    return (
        slice(max(0, round(x - reach_x)), round(x + reach_x) + 1),
        slice(max(0, round(y - reach_y)), round(y + reach_y) + 1),
    )


def _rasterize_shapes(shapes: list[Shape]) -> np.ndarray:
    """Return an array, indexed by x and y, that is 1 on lines and dots. A fill is no obstacle."""
    samples = [np.empty((0, 2))]
    for shape in shapes:
        if isinstance(shape, Line):
            samples.append(_sample_line(shape.xy))
        elif isinstance(shape, Dots):
            offsets = (
                np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]) * shape.diameter / 2
            )
            samples.append((shape.xy[:, None] + offsets).reshape(-1, 2))
        elif shape.opacity == 1:
            samples.append(_sample_line(np.r_[shape.xy, shape.xy[:1]]))
    x, y = np.concatenate(samples).round().clip(0, AXES_SIZE).astype(int).T
    costs = np.zeros((AXES_WIDTH + 1, AXES_HEIGHT + 1), dtype=np.uint8)
    costs[x, y] = 1
    return costs


def _sample_line(xy: np.ndarray) -> np.ndarray:
    """Return points along the polyline `xy`, at most _SAMPLE_SPACING apart."""
    differences = np.diff(xy, axis=0)
    lengths = np.hypot(*differences.T)
    counts = np.where(np.isnan(lengths), 0, lengths // _SAMPLE_SPACING + 2).astype(int)
    indices = np.repeat(np.arange(len(counts)), counts)
    fractions = (np.arange(len(indices)) - (counts.cumsum() - counts)[indices]) / (
        counts[indices] - 1
    )
    samples: np.ndarray = xy[indices] + fractions[:, None] * differences[indices]
    return samples
