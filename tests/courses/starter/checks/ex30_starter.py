from grader.authoring import function

ridge_cost = function("ridge_cost", points=4)
momentum_step = function("momentum_step", points=4)
count_in_range = function("count_in_range", points=4)
total_cost = function("total_cost", points=2)
root_mean_square = function("root_mean_square", points=2)


@ridge_cost.check(id="unpenalized")
def draw_unpenalized_data(draw):
    """is the mean squared error without a penalty"""
    return draw.array(4), draw.array(3), 0


@ridge_cost.check(id="unit")
def draw_unit_penalty(draw):
    """adds the squared weights"""
    return draw.array(4), draw.array(3), 1


@ridge_cost.check(id="scaled", weight=3)
def draw_large_penalty(draw):
    """multiplies them by the penalty"""
    return draw.array(4), draw.array(3), draw.integer(2, 5)


@momentum_step.check
def draw_state(draw):
    """takes one step"""
    return draw.array(3), draw.array(3), draw.array(3)


@count_in_range.check(id="inside")
def draw_inner_values(draw):
    """counts the values strictly inside"""
    return [-9, *range(draw.integer(1, 6)), 20], -1, 10


@count_in_range.check(id="low")
def draw_lower_bound(draw):
    """includes the lower bound"""
    return list(range(draw.integer(2, 6))), 0, 10


@count_in_range.check(id="high", weight=3)
def draw_upper_bound(draw):
    """includes the upper bound"""
    high = draw.integer(2, 6)
    return list(range(high + 1)), -1, high


@total_cost.check
def draw_errors_and_weights(draw):
    """doubles the cost"""
    return draw.array(4), draw.array(3)


@root_mean_square.check
def draw_values(draw):
    """is the root mean square"""
    return (draw.array(4),)
