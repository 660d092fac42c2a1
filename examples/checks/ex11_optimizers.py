"""Shows starter code, which needs no declaration, `atol=`, `strict_types=` and a question."""

from grader.authoring import Formula, function, question

momentum = function(
    "momentum_descent",
    points=4,
    hints="""Which of the two formulas needs the result of the other?
    Update velocity first. Then use the new velocity to update theta.""",
)
QUADRATIC_GRADIENT = Formula("lambda v: np.array([2, 8]) * v")


@momentum.check(weight=3)
def draw_run(draw):
    """accumulates the velocity over several iterations"""
    eta, beta = draw.fraction(0.02, 0.1), draw.fraction(0.3, 0.9)
    return QUADRATIC_GRADIENT, draw.array(2), eta, beta, draw.integer(2, 6)


@momentum.check
def draw_empty_run(draw):
    """returns the initial theta after 0 iterations"""
    return QUADRATIC_GRADIENT, draw.array(2), 0.1, 0.9, 0


# The lesson's marker puts this after momentum_descent in the workbook.
question(
    "momentum_speed",
    points=3,
    prompt=r"""Suppose that the gradient is the same in every iteration. Which value does the
    velocity approach? Use that to explain why $\beta = 0.9$ may need a smaller $\eta$ than
    $\beta = 0$.""",
)

# The tolerance accepts epsilon inside the square root too.
adam = function(
    "adam_step",
    points=4,
    hints="""The given line updates m. How does the formula for v differ from it?
    Keep the corrected averages in new variables, because m and v are returned uncorrected.""",
    atol=1e-6,
    strict_types=True,
)


@adam.check
def draw_state(draw):
    """updates both averages, and uses their corrected values"""
    theta, gradient, m, v = draw.array(4, 3)
    return theta, gradient, m, abs(v), draw.integer(1, 5), draw.fraction(0.05, 0.5)
