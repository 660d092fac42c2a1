"""Clips lines and polygons to the axis limits, without changing the direction of any segment."""

from collections.abc import Iterator

import numpy as np

from grader.reporting.plot_limits import Limits

_MAX_POSITION_ERROR = 2e-3  # As a fraction of the axes: about half a pixel.


def clip_polyline(xy: np.ndarray, limits: Limits) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and the ends of the visible parts of the segments that connect `xy`.

    A segment is left out if an end is not finite, or if its ends are so distant that their
    rounding errors decide where it crosses the axes.
    """
    is_finite = np.isfinite(xy).all(axis=1)
    is_kept = is_finite[:-1] & is_finite[1:]
    starts, ends = xy[:-1][is_kept], xy[1:][is_kept]
    if limits.contains(xy[is_finite]).all():
        return starts, ends
    is_kept = ~(_estimate_position_errors(starts, ends, limits) > _MAX_POSITION_ERROR)
    starts, ends = starts[is_kept], ends[is_kept]
    for axis, bound, sign in _list_sides(limits):
        is_start_outside = sign * starts[:, axis] > sign * bound
        is_end_outside = sign * ends[:, axis] > sign * bound
        crossings = _intersect_side(starts, ends, axis, bound)
        is_kept = ~(is_start_outside & is_end_outside)
        starts = np.where(is_start_outside[:, None], crossings, starts)[is_kept]
        ends = np.where(is_end_outside[:, None], crossings, ends)[is_kept]
    return starts, ends


def clip_polygon(xy: np.ndarray, limits: Limits) -> np.ndarray:
    """Return the vertices of the visible part of a finite polygon, by Sutherland-Hodgman."""
    if limits.contains(xy).all():
        return xy
    for axis, bound, sign in _list_sides(limits):
        is_inside = sign * xy[:, axis] <= sign * bound
        crossings = _intersect_side(xy, np.roll(xy, -1, axis=0), axis, bound)
        is_kept = np.stack([is_inside, is_inside != np.roll(is_inside, -1)], axis=1)
        xy = np.stack([xy, crossings], axis=1)[is_kept]
    return xy


def join_segments(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the segments as a polyline, with a row of nan wherever two do not connect."""
    is_disconnected = np.ones(len(starts), dtype=bool)
    is_disconnected[1:] = (starts[1:] != ends[:-1]).any(axis=1)
    rows = np.stack([np.full_like(starts, np.nan), starts, ends], axis=1)
    is_kept = np.stack([is_disconnected, is_disconnected, np.ones_like(is_disconnected)], axis=1)
    polyline: np.ndarray = rows[is_kept][1:]
    return polyline


def _list_sides(limits: Limits) -> Iterator[tuple[int, float, int]]:
    """Yield the axis, the coordinate and the outward sign of each side."""
    for axis in (0, 1):
        yield axis, limits.lower[axis], -1
        yield axis, limits.upper[axis], 1


def _intersect_side(starts: np.ndarray, ends: np.ndarray, axis: int, bound: float) -> np.ndarray:
    """Return the point of each segment's line whose coordinate on `axis` is `bound`."""
    # Interpolating from the farther end would cancel every digit of the result.
    is_start_nearer = (abs(starts[:, axis] - bound) <= abs(ends[:, axis] - bound))[:, None]
    near = np.where(is_start_nearer, starts, ends)
    far = np.where(is_start_nearer, ends, starts)
    half_differences = far / 2 - near / 2  # The whole difference could overflow.
    multiples = (bound - near[:, axis]) / half_differences[:, axis]
    crossings: np.ndarray = near + multiples[:, None] * half_differences
    crossings[:, axis] = bound
    return crossings


def _estimate_position_errors(starts: np.ndarray, ends: np.ndarray, limits: Limits) -> np.ndarray:
    """Return how far rounding may shift each segment sideways, as a fraction of the axes."""
    extent = limits.upper - limits.lower
    directions = abs(ends / 2 - starts / 2)
    directions = directions / directions.max(axis=1, keepdims=True) / extent
    normals = directions[:, ::-1] / directions.max(axis=1, keepdims=True)
    start_errors, end_errors = (
        (np.finfo(float).eps * abs(xy) * normals / extent).sum(axis=1) for xy in (starts, ends)
    )
    errors: np.ndarray = np.minimum(start_errors, end_errors)
    return errors
