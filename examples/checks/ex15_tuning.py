"""Shows variables (two choices and a number with a tolerance), and a written question."""

from grader.authoring import question, variable

variable(
    "best_eta",
    points=1,
    hints="Run the lesson's loop once for each learning rate.",
    choices=[0.001, 0.01, 0.1, 1],
)
variable(
    "max_eta",
    points=2,
    hints="What is the curvature of this loss?",
    idea="The curvature is 12, and the limit is 2 divided by the curvature.",
    rtol=0.01,
)
variable(
    "behavior",
    points=1,
    hints="By which factor does one iteration multiply the distance from the minimum?",
    choices=["converges directly", "oscillates and converges", "diverges"],
)
question(
    "loss_curves",
    points=5,
    prompt=r"""Plot the loss against the iteration for $\eta = 0.01$ and $\eta = 0.15$, on a
    logarithmic axis. Why is each curve a straight line, and what determines its slope?""",
)
