"""Figures of lesson 3: the linear model, its loss and its gradient."""

from typing import Any

import numpy as np
from ex03_regression import add_bias, predict
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from lesson_figures.diagrams import (
    add_array,
    add_column,
    add_heading,
    add_operator,
    create_diagram,
    format_dot_product,
)
from lesson_figures.examples import (
    DATA_POINTS,
    DATA_SPACE,
    INITIAL_PREDICTIONS,
    INITIAL_RESIDUALS,
    INITIAL_THETA,
    OPTIMAL_THETA,
    PARAMETER_SPACE,
    X,
    X_b,
    add_model,
    add_mse_contours,
    add_residuals,
    compute_contour,
    compute_hessian,
    compute_losses,
    y,
)
from lesson_figures.plots import (
    add_arrow,
    add_callout,
    add_dots,
    add_label,
    add_minimum,
    add_segments,
    add_slope_triangle,
    create_plot,
)
from lesson_figures.style import (
    BLUE,
    DARK_GREY,
    FILL_OPACITY,
    GREEN,
    LIGHT_GREY,
    MEDIUM_GREY,
    ORANGE,
    WIDTH_INCHES,
    blend_with_white,
    format_line,
    format_number,
    format_vector,
)

BIAS_COLOR = BLUE
WEIGHT_COLOR = ORANGE


def draw_line_model() -> Figure:
    """Show the bias as the intercept of a line, and the weight as its slope."""
    figure, ax = create_plot(**DATA_SPACE)
    ax.set(xlabel="feature x (hours)", ylabel="target y (score)", xlim=(0, 4.7), ylim=(-0.5, 10))
    bias, weight = INITIAL_THETA
    add_dots(ax, DATA_POINTS)
    line_end = add_model(ax, INITIAL_THETA)
    add_label(ax, f"ŷ = {format_line(INITIAL_THETA)}", line_end, (4, 1), BLUE)
    ax.plot(0, bias, "o", color=ORANGE, clip_on=False, zorder=4)
    add_label(ax, f"bias b = {bias:g}", (0, bias), (7, -2), ORANGE)
    _, start, end = np.column_stack([X, INITIAL_PREDICTIONS])
    add_slope_triangle(ax, start, end, f"{end[0] - start[0]:g}", f"weight w = {weight:g}")
    return figure


def draw_design_matrix() -> Figure:
    """Show X, and X_b with its additional column of ones."""
    figure, ax = create_diagram(1.95)
    add_array(ax, (0.7, 0.97), X, name="X", caption=f"shape {X.shape}")
    add_arrow(ax, (1.15, 0.97), (1.8, 0.97), DARK_GREY)
    add_array(ax, (2.4, 0.97), X_b, [BIAS_COLOR, DARK_GREY], "X_b", f"shape {X_b.shape}")
    add_arrow(ax, (3.15, 0.97), (2.85, 0.97), DARK_GREY, linewidth=1)
    add_label(ax, "one row per\nexample", (3.15, 0.97), (4, 0))
    return figure


def draw_matrix_vector() -> Figure:
    """Show that each prediction is the dot product of one row of X_b and θ."""
    figure, ax = create_diagram(2.4)
    row_colors = np.array([DARK_GREY, DARK_GREY, ORANGE])
    add_array(ax, (1, 0.97), X_b, row_colors[:, None], "X_b", str(X_b.shape))
    add_operator(ax, "@", (1.8, 0.97))
    add_column(ax, (2.4, 0.97), INITIAL_THETA, ORANGE, "θ", str(INITIAL_THETA.shape))
    add_operator(ax, "=", (3, 0.97))
    add_column(ax, (3.6, 0.97), INITIAL_PREDICTIONS, row_colors, "ŷ", str(y.shape))
    add_label(ax, format_dot_product(X_b[-1], INITIAL_THETA), (2.2, 2.15), color=ORANGE)
    return figure


def draw_residuals() -> Figure:
    """Show each residual as a vertical segment, and its square as an area."""
    figure, ax = create_plot(4.6, **DATA_SPACE, aspect="equal")
    ax.set(xlim=(-1.7, 6), ylim=(0.8, 9.5))
    line_end = add_model(ax, INITIAL_THETA)
    add_label(ax, f"ŷ = {format_line(INITIAL_THETA)}", line_end, (5, 0), BLUE)
    midpoints = add_residuals(ax, INITIAL_THETA)
    fill_color = blend_with_white(ORANGE, FILL_OPACITY)
    for point, midpoint, residual in zip(DATA_POINTS, midpoints, INITIAL_RESIDUALS, strict=True):
        # A signed side length puts each square on the side of its segment that the line avoids.
        ax.add_patch(
            Rectangle(point, residual, residual, facecolor=fill_color, edgecolor=LIGHT_GREY)
        )
        offset = (4 * np.sign(residual), 0)
        add_label(ax, format_number(residual, signed=True), midpoint, offset, ORANGE, bbox=None)
        add_label(ax, f"area {residual**2:g}", midpoint + (residual, 0), offset)
    return figure


def draw_broadcasting() -> Figure:
    """Show a subtraction of equal shapes, and one that broadcasts a column against a row."""
    figure, ax = create_diagram(3.3)
    left_x, middle_x, right_x = 0.68, 2.2, 3.72
    upper_y, lower_y = 0.65, 2.35
    for row_y in (upper_y, lower_y):
        add_operator(ax, "−", ((left_x + middle_x) / 2, row_y))
        add_operator(ax, "=", ((middle_x + right_x) / 2, row_y))

    add_heading(ax, "same shape", 0.22)
    add_array(ax, (left_x, upper_y), INITIAL_PREDICTIONS, BLUE, caption=str(y.shape))
    add_array(ax, (middle_x, upper_y), y, caption=str(y.shape))
    add_array(ax, (right_x, upper_y), INITIAL_RESIDUALS, ORANGE, caption=str(y.shape))

    add_heading(ax, "different shapes: broadcasting", 1.54)
    column = INITIAL_PREDICTIONS[:, None]
    repeated_column, repeated_row = np.broadcast_arrays(column, y)
    differences = column - y
    column_colors = [BLUE, MEDIUM_GREY, MEDIUM_GREY]
    row_colors = [[DARK_GREY], [MEDIUM_GREY], [MEDIUM_GREY]]
    add_array(ax, (left_x, lower_y), repeated_column, column_colors, caption=str(column.shape))
    add_array(ax, (middle_x, lower_y), repeated_row, row_colors, caption=str(y.shape))
    add_array(ax, (right_x, lower_y), differences, ORANGE, caption=str(differences.shape))
    return figure


def compute_level_curve(scale: float) -> np.ndarray:
    """Return rows (b, w, loss) on a contour. A `scale` of 1 passes through INITIAL_THETA."""
    point = OPTIMAL_THETA + scale * (INITIAL_THETA - OPTIMAL_THETA)
    thetas = compute_contour(compute_hessian(X_b), OPTIMAL_THETA, point)
    return np.column_stack([thetas, compute_losses(thetas)])


def add_loss_surface(figure: Figure, scales: list[float]) -> None:
    """Add a 3-D panel to the top of `figure`, with a level curve for each element of `scales`."""
    # Axes3D has no type annotations.
    ax: Any = figure.add_axes((0, 0.52, 1, 0.46), projection="3d", computed_zorder=False)
    surface = np.array([compute_level_curve(scale) for scale in np.linspace(0, max(scales), 16)])
    fill_color = blend_with_white(BLUE, FILL_OPACITY)
    ax.plot_surface(*surface.T, color=fill_color, shade=False, antialiased=False)
    for scale in scales:
        ax.plot(*compute_level_curve(scale).T, color=MEDIUM_GREY, linewidth=1)
    ax.plot(*compute_level_curve(1).T, color=ORANGE)
    ax.plot(*compute_level_curve(0)[0], "D", color=GREEN)
    ax.set(**PARAMETER_SPACE, zlabel="loss", xticks=[], yticks=[], zticks=[])
    ax.view_init(elev=33, azim=-105)
    ax.set_box_aspect((1.8, 1.3, 1), zoom=1.25)
    for artist in [*ax.lines, *ax.collections]:
        artist.set_clip_on(False)  # The zoom extends the surface beyond the square panel.
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.labelpad = -10
        axis.set_pane_color("white")


def draw_contours() -> Figure:
    """Show the loss as a surface over (b, w), and its contours from above."""
    # Constrained layout would shrink the 3-D panel, so both panels have explicit positions.
    figure = Figure(figsize=(WIDTH_INCHES, 5.8))
    scales = [0.5, 1, 1.5]
    add_loss_surface(figure, scales)
    figure.text(0.12, 0.96, "the loss as a surface", fontweight="bold")

    ax = figure.add_axes((0.12, 0.09, 0.85, 0.35), **PARAMETER_SPACE)
    ax.set(title="the same curves from above", xticks=range(-6, 6, 3), yticks=range(0, 7, 2))
    add_mse_contours(ax, scales)
    contour = compute_level_curve(1)[:, :2]
    add_segments(ax, contour, ORANGE)
    for point, offset in [(INITIAL_THETA, (-6, -6)), (np.array([-3, 5]), (6, 6))]:
        add_dots(ax, point, ORANGE)
        add_label(ax, format_vector(point), point, offset, ORANGE)
    add_minimum(ax, OPTIMAL_THETA)
    add_callout(ax, "minimum", OPTIMAL_THETA, (-5, 1.8), GREEN)
    label_point = (2.5, 5)
    nearest_point = contour[np.linalg.norm(contour - label_point, axis=1).argmin()]
    add_callout(ax, "equal loss", nearest_point, label_point, ORANGE)
    return figure


def plot_parameter_increment(index: int, name: str) -> Figure:
    """Show the change in each prediction when parameter `name`, θ[index], increases by 1."""
    figure, ax = create_plot(3.6, **DATA_SPACE)
    ax.set(xlim=(0, 4.3), ylim=(0, 12))
    new_theta = INITIAL_THETA + np.eye(2)[index]
    old_end = add_model(ax, INITIAL_THETA)
    new_end = add_model(ax, new_theta, linestyle="--")
    add_label(ax, f"{name} = {INITIAL_THETA[index]:g}", old_end, (5, 0), BLUE)
    add_label(ax, f"{name} = {new_theta[index]:g}", new_end, (5, 0), BLUE)
    add_dots(ax, DATA_POINTS, MEDIUM_GREY)
    for x, old, new in zip(X[:, 0], INITIAL_PREDICTIONS, predict(X_b, new_theta), strict=True):
        add_arrow(ax, (x, old), (x, new), zorder=5)
        add_label(ax, format_number(new - old, signed=True), (x, new), (-6, 2), ORANGE)
    return figure


def draw_partial_bias() -> Figure:
    """Show that adding 1 to the bias adds 1 to every prediction."""
    return plot_parameter_increment(0, "b")


def draw_partial_weight() -> Figure:
    """Show that adding 1 to the weight adds x to the prediction at x."""
    return plot_parameter_increment(1, "w")


def draw_transpose() -> Figure:
    """Show that the columns of X_b are the rows of its transpose, and the product with r."""
    figure, ax = create_diagram(3.9)
    colors = np.array([BIAS_COLOR, WEIGHT_COLOR])
    add_array(ax, (0.9, 0.97), X_b, colors, "X_b")
    add_arrow(ax, (1.55, 0.97), (2.65, 0.97), DARK_GREY)
    add_label(ax, "transpose", (2.1, 0.97), (0, 7))
    add_array(ax, (3.45, 0.97), X_b.T, colors[:, None], "X_bᵀ")

    add_array(ax, (1.09, 2.7), X_b.T, colors[:, None], "X_bᵀ")
    add_operator(ax, "@", (2.05, 2.7))
    add_column(ax, (2.6, 2.7), INITIAL_RESIDUALS, name="r")
    add_operator(ax, "=", (3.2, 2.7))
    add_column(ax, (3.83, 2.7), X_b.T @ INITIAL_RESIDUALS, colors)
    add_label(ax, format_dot_product(X_b.T[1], INITIAL_RESIDUALS), (2.2, 3.62), color=WEIGHT_COLOR)
    return figure


def draw_weights_and_bias() -> Figure:
    """Show that X_b @ θ and X @ w + b are the same predictions."""
    figure, ax = create_diagram(3.5)
    features, w, b = np.array([[1, 0], [2, 2], [3, 1]]), np.array([2, 0]), 1
    design_matrix, theta = add_bias(features), np.r_[b, w]
    colors = [BIAS_COLOR, WEIGHT_COLOR, WEIGHT_COLOR]
    upper_y, lower_y = 0.97, 2.78

    add_array(ax, (0.75, upper_y), design_matrix, colors, "X_b")
    add_column(ax, (2.05, upper_y), theta, colors, "θ")
    add_column(ax, (4, upper_y), predict(design_matrix, theta), name="ŷ")

    add_array(ax, (0.94, lower_y), features, WEIGHT_COLOR, "X")
    add_column(ax, (2.05, lower_y), w, WEIGHT_COLOR, "w")
    add_operator(ax, "+", (2.53, lower_y))
    add_array(ax, (3, lower_y), b, BIAS_COLOR, "b")
    add_column(ax, (4, lower_y), features @ w + b, name="ŷ")
    for row_y in (upper_y, lower_y):
        add_operator(ax, "@", (1.59, row_y))
        add_operator(ax, "=", (3.5, row_y))
    return figure
