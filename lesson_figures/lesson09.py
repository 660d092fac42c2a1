"""Figures of lesson 9: stochastic and mini-batch descent."""

from itertools import batched

import numpy as np
from ex03_regression import add_bias, mse_gradient
from ex04_normal_equation import normal_equation
from ex09_stochastic import learning_schedule
from matplotlib.figure import Figure

from lesson_figures.diagrams import CELL_SIZE, add_array, create_diagram
from lesson_figures.examples import INITIAL_THETA, PARAMETER_SPACE, X_b, y
from lesson_figures.plots import add_arrow, add_dots, add_label, create_plot, create_stacked_plots
from lesson_figures.style import BLUE, DARK_GREY, ORANGE, format_vector


def draw_example_gradients() -> Figure:
    """Show the negative gradient of each of the three points alone, and the mean of the three."""
    figure, ax = create_plot(
        3.6, **PARAMETER_SPACE, xlim=(-4, 9), ylim=(-2, 15), xticks=[], yticks=[]
    )
    ends = [
        INITIAL_THETA - mse_gradient(X_b[[row]], y[[row]], INITIAL_THETA) for row in range(len(y))
    ]
    for row, (end, offset) in enumerate(zip(ends, [(0, -4), (5, 0), (5, 0)], strict=True)):
        add_arrow(ax, INITIAL_THETA, end, DARK_GREY, linewidth=1.3)
        add_label(ax, f"example {row}", end, offset)
    mean_end = np.mean(ends, axis=0)
    add_arrow(ax, INITIAL_THETA, mean_end, linewidth=3.5)
    add_label(ax, "mean", mean_end, (-9, 0), ORANGE)
    add_dots(ax, INITIAL_THETA)
    add_label(ax, format_vector(INITIAL_THETA), INITIAL_THETA, (7, -2))
    return figure


def compute_stochastic_distances(learning_rates: np.ndarray) -> np.ndarray:
    """Return the distance from the minimum after each iteration, on the data of checks/data.py."""
    random_state = np.random.RandomState(42)
    features = 2 * random_state.rand(100, 1)
    targets = 4 + 3 * features[:, 0] + random_state.randn(100)
    design_matrix = add_bias(features)
    minimum = normal_equation(design_matrix, targets)
    theta = np.zeros(2)
    distances = []
    for learning_rates_of_epoch in batched(learning_rates, len(targets), strict=True):
        order = random_state.permutation(len(targets))
        for row, eta in zip(order, learning_rates_of_epoch, strict=True):
            theta = theta - eta * mse_gradient(design_matrix[[row]], targets[[row]], theta)
            distances.append(np.linalg.norm(theta - minimum))
    return np.array(distances)


def draw_learning_rate_decay() -> Figure:
    """Show that stochastic descent converges with a decaying learning rate, not a constant one."""
    iteration_count, sample_interval = 3000, 30
    figure, upper, lower = create_stacked_plots(
        4.8, xlim=(0, 1.35 * iteration_count), xticks=np.linspace(0, iteration_count, 4)
    )
    iterations = range(iteration_count)
    decaying_rates = np.array([learning_schedule(t, t0=5, t1=50) for t in iterations])
    constant_rates = np.full(iteration_count, decaying_rates[0])
    for name, rates, color in [
        ("constant", constant_rates, BLUE),
        ("decreasing", decaying_rates, ORANGE),
    ]:
        distances = compute_stochastic_distances(rates)
        upper.plot(rates, color=color)
        add_label(upper, name, (iteration_count, rates[-1]), (5, 1), color)
        lower.plot(
            iterations[::sample_interval], distances[::sample_interval], color=color, linewidth=1.3
        )
        add_label(lower, name, (iteration_count, np.median(distances[-500:])), (5, 0), color)
    upper.set(title="learning rate η", yticks=[0], ylim=(0, 1.2 * constant_rates[0]))
    lower.set(title="distance from the minimum", xlabel="iteration t", yscale="log")
    lower.yaxis.set_major_formatter("{x:g}")
    lower.minorticks_off()
    return figure


def plot_batches(orders: list[list[int]], batch_size: int) -> Figure:
    """Show each epoch's order of row indices in batches, with the iteration t under each batch."""
    figure, ax = create_diagram(2.2)
    add_label(ax, "row indices", (2.65, 0.2))
    t = 0
    for epoch, order in enumerate(orders):
        row_y = 0.6 + 0.95 * epoch
        add_label(ax, f"epoch {epoch}", (0, row_y), (10, 0))
        for index, batch in enumerate(batched(order, batch_size, strict=False)):
            batch_x = 1.6 + 1.05 * index
            add_array(ax, (batch_x, row_y), batch, BLUE)
            add_label(ax, f"t = {t}", (batch_x, row_y + CELL_SIZE / 2), (0, -6), ORANGE)
            t += 1
    return figure


def draw_epochs() -> Figure:
    """Show that each epoch uses every row once, and that t continues across epochs."""
    return plot_batches([[2, 0, 1], [1, 2, 0]], batch_size=1)


def draw_mini_batches() -> Figure:
    """Show that t counts batches, and that the last batch of an epoch can be smaller."""
    return plot_batches([[4, 0, 3, 1, 2], [1, 3, 2, 4, 0]], batch_size=2)
