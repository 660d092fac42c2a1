"""Checks, pictures and known mistakes for exercise 1: the loss J and its derivative dJ."""

import math

import numpy as np

from grader.authoring import flat, function, mark

CORE = True
THETA_GRID = np.linspace(-1, 6, 57).tolist()


def draw_integer_theta(draw):
    """Draw a theta for `takes_integers`, which makes `draw.number` return an integer."""
    return draw.number(-1000, 1000)


J = function(
    "J",
    points=4,
    hints="""What does the formula for J do with the difference between theta and 2.5?
    Python's power operator is **. A try statement can catch the exception that a line raises.
    Return the formula first, and call J(1e200). Then catch the exception that you see.""",
    idea="""Only the power can overflow. Python then raises OverflowError, and the except clause
    returns inf. The code needs no threshold of its own.""",
)
# The backdrop of pictures that are drawn over J.
PARABOLA = [mark("line", THETA_GRID, [J(theta) for theta in THETA_GRID])]


@J.check(
    0.0,
    2.5,
    4.0,
    3.5000123477,
    3.500001,
    2.5007,
    id="is the parabola with its lowest point at 2.5",
    weight=2,
)
def draw_loss_theta(draw):
    """is the parabola with its minimum at 2.5"""
    return draw.number(-20, 20, digits=3)


J.takes_integers(draw_integer_theta)


@J.check(
    1e200,
    -1e200,
    1e150,
    -1.3e154,
    1.4e154,
    id="gives inf when the square overflows, and only then",
    advice="wrong-when-huge",
    count=3,
)
def draw_overflow_range_theta(draw):
    """returns inf when the square overflows, and only then

    is correct for ordinary values of theta, but not for very large ones.
    What should J return when the square is too large for a float?
    The largest float is about 1e308. The formula applies until the square exceeds that.
    Return positive infinity only when the square overflows. Do not use a threshold of your own."""
    mantissa = draw.fraction(-9, -1) * draw.choice(1, -1)
    exponent = draw.choice(20, 90, 140, 250)
    return float(f"{mantissa}e{exponent}")


@J.picture("θ", "J(θ)")
def plot_loss_curve():
    """The loss J at each θ"""
    yield mark("line", THETA_GRID, flat([J(theta) for theta in THETA_GRID]))
    yield mark("dots", 2.5, J(2.5), text="J(2.5)")


@J.mistake
def unguarded_overflow(theta):
    """raises OverflowError for a very large theta, but should return inf.
    What should J return when the square is too large for a float?
    An except clause catches only the exception that it names, and only from its own try block.
    Compute the square inside a try block. Return infinity if it raises OverflowError."""
    return (theta - 2.5) ** 2 - 1


@J.mistake
def constant_missing(theta):
    """is too high by 1, as if the constant term were missing.
    What is the minimum value of J?
    A square is never negative. The constant term moves the whole curve down.
    Compare the last term of your code with the last term of the formula."""
    return J(theta) + 1


@J.mistake(id="constant-sign")
def constant_sign_flipped(theta):
    """is too high by 2, as if the constant term had the opposite sign.
    Is the minimum value of J positive or negative?
    The constant term moves the whole curve up or down.
    Check the sign of the constant term."""
    return J(theta) + 2


@J.mistake(id="centre-sign")
def loss_centre_sign_flipped(theta):
    """has its minimum at -2.5, not at 2.5.
    For which theta is the expression that you square equal to zero?
    A square is smallest when the expression that is squared is zero.
    Check the sign inside the parentheses."""
    return J(theta + 5)


@J.mistake
def not_squared(theta):
    """is linear in theta: the square applies only to the 2.5.
    Which expression does the exponent apply to?
    Python evaluates a power before a subtraction, unless parentheses change the order.
    Use parentheses so that the whole difference is squared."""
    return theta - 2.5**2 - 1


@J.mistake
def times_two_for_square(theta):
    """multiplies the difference from 2.5 by 2, but should square it.
    Which operator computes a power in Python?
    * is multiplication, and ** is a power.
    Check the operator that you apply to the difference."""
    return (theta - 2.5) * 2 - 1


@J.mistake(id="squared-apart")
def terms_squared_separately(theta):
    """squares theta and 2.5 separately, but should square their difference.
    Is (3 - 2)² equal to 3² - 2²?
    The square of a difference is not the difference of the squares.
    Subtract first, and then square the result."""
    return theta * theta - 2.5**2 - 1


@J.mistake
def signed_infinity(theta):
    """returns -inf for a very large negative theta, but J is positive there.
    Can a square be negative?
    J increases on both sides of its minimum.
    Return positive infinity for both signs of theta."""
    return math.copysign(math.inf, theta) if math.isinf(J(theta)) else J(theta)


@J.mistake
def cross_term_missing(theta):
    """adds the squares of theta and 2.5, but should square their difference.
    Is (3 - 2)² equal to 3² + 2²?
    The expansion of a squared difference has a third term, which contains both numbers.
    You do not need to expand the square. Subtract first, and then square the result."""
    return theta * theta + 2.5**2 - 1


dJ = function(  # noqa: N816 (the name of the graded function)
    "dJ",
    points=4,
    hints="""What is the derivative of a square? What is the derivative of a constant?
    By the power rule, the exponent becomes a factor, and the new exponent is smaller by 1.
    Apply the docstring's rule with n = 2 on paper. Check that the result is -5 at theta = 0.""",
    idea="""The derivative is zero at 2.5, and is proportional to the distance from 2.5. So the
    updates of gradient descent become smaller near the minimum.""",
)


@dJ.check(0.0, 2.5, 4.0, 2.5000123477, 2.50000002, id="is the slope of J", weight=4)
def draw_derivative_theta(draw):
    """is the derivative of J"""
    return draw.number(-20, 20, digits=3)


dJ.takes_integers(draw_integer_theta)


@dJ.check(1e200, -1e200, 4e307, id="holds far from the minimum", count=2, advice="wrong-when-huge")
def draw_huge_theta(draw):
    """is correct far from the minimum

    is correct for ordinary values of theta, but not for very large ones.
    Does your code use a formula for the derivative, or estimate it from two values of J?
    For a very large theta, a small change is lost to rounding, and J overflows.
    Differentiate J on paper, and return that formula with no special cases."""
    mantissa = draw.fraction(1, 9)
    exponent = draw.choice(12, 90, 250)
    return float(f"{mantissa}e{exponent}")


@dJ.picture("θ", "J(θ)", backdrop=PARABOLA)
def plot_tangent_lines():
    """Lines whose slope is the derivative dJ. Each should be tangent to J"""
    for theta, loss in [(0.0, 5.25), (1.5, 0.0), (2.5, -1.0), (4.0, 1.25), (5.0, 5.25)]:
        derivative = flat(dJ(theta))[0]
        yield mark(
            "line", [theta - 0.5, theta + 0.5], [loss - 0.5 * derivative, loss + 0.5 * derivative]
        )
        yield mark("dots", theta, loss)
        yield mark("label", theta, loss, text=f"{derivative:g}")


@dJ.mistake
def missing_factor_two(theta):
    """returns half of the derivative of J.
    When you differentiate a square, what happens to the exponent?
    By the power rule, the exponent becomes a factor.
    Apply the docstring's rule with n = 2, and compare the result with your code."""
    return theta - 2.5


@dJ.mistake
def flipped_sign(theta):
    """returns the derivative with the opposite sign.
    For a theta below 2.5, does J increase or decrease as theta increases?
    The derivative is negative where J decreases. Gradient descent applies the minus sign later.
    Check the order of the subtraction, and look for an extra minus sign."""
    return -dJ(theta)


@dJ.mistake
def constant_kept(theta):
    """is too low by 1, as if the constant term of J were part of the derivative.
    If you move a curve down, does its derivative change?
    The derivative of a constant is zero.
    Check whether your code still has the constant term of J."""
    return dJ(theta) - 1


@dJ.mistake(id="missing-brackets")
def missing_parentheses(theta):
    """multiplies theta by 2, but not the whole difference from 2.5.
    At which theta should the derivative be zero? At which theta is yours zero?
    Python multiplies before it subtracts, unless parentheses change the order.
    Make the factor apply to the whole difference."""
    return 2 * theta - 2.5


@dJ.mistake
def centre_missing(theta):
    """returns the derivative of a parabola whose minimum is at 0, not at 2.5.
    At which theta should the derivative be zero?
    The power rule does not change the expression inside the parentheses.
    Keep the whole expression that J squares."""
    return 2 * theta


@dJ.mistake(id="centre-sign")
def derivative_centre_sign_flipped(theta):
    """is zero at -2.5, not at 2.5.
    At which theta does J have its minimum?
    The expression inside the parentheses is the same in J and in its derivative.
    Check the sign inside the parentheses."""
    return 2 * (theta + 2.5)


@dJ.mistake
def exponent_kept(theta):
    """still squares the difference from 2.5, but the derivative of a square is linear.
    After the exponent becomes a factor, what is the new exponent?
    By the power rule, the new exponent is smaller by 1.
    Check the exponent in your derivative."""
    return 2 * (J(theta) + 1)


@dJ.mistake(id="loss-for-slope")
def returns_loss_not_derivative(theta):
    """returns the loss J, not its derivative.
    At the minimum, J is -1. What is the derivative there?
    The derivative is the rate at which the loss changes as theta changes.
    Differentiate J with the two rules in the docstring."""
    return J(theta)


@dJ.mistake
def secant_slope_from_minimum(theta):
    """returns the slope of the line from the minimum to theta, which is half of the derivative.
    Is J equally steep everywhere between 2.5 and theta?
    A line through two points gives an average slope. The derivative is the slope at one point.
    Differentiate J on paper with the docstring's rules, and return that formula."""
    if theta == 2.5:
        return 0.0
    return (J(theta) - J(2.5)) / (theta - 2.5)


def finite_difference(theta, h):
    """returns a finite-difference estimate, not the exact derivative.
    Does your code use a formula for the derivative, or estimate it from two values of J?
    An estimate from two values has a small error, and fails for a very large theta.
    Differentiate J on paper with the docstring's rules, and return that formula."""
    return (J(theta + h) - J(theta)) / h


# The outputs depend on h, so each common value is a separate variant.
for h in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6):
    dJ.mistake(finite_difference, through=lambda variant, theta, h=h: variant(theta, h))
