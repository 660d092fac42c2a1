"""Exercise 20: lists, strings, dicts and integers."""


def find_peak_indices(values):
    """Return a list of the indices whose element is greater than both adjacent elements.

    The indices are in ascending order. The first and last elements are never peaks.

    >>> find_peak_indices([1, 5, 2, 2, 7, 3, 9])
    [1, 4]
    """
    raise NotImplementedError


def split_into_chunks(items, size):
    """Return `items` as a list of consecutive lists of `size` elements, where size >= 1.

    The last chunk may be shorter, but no chunk is empty. Do not modify `items`.

    >>> split_into_chunks([4, 8, 1, 6, 3], 2)
    [[4, 8], [1, 6], [3]]
    """
    raise NotImplementedError


def compute_trimmed_mean(scores):
    """Return the mean of `scores` without one minimum and one maximum.

    Return 0.0 if there are fewer than 3 scores. Do not modify `scores`.

    >>> compute_trimmed_mean([7, 10, 2, 8])
    7.5
    """
    raise NotImplementedError


def has_balanced_parentheses(text):
    """Return True if the parentheses in `text` form pairs of "(" and a later ")", else False.

    Ignore all other characters. A string without parentheses is balanced.

    >>> has_balanced_parentheses("(a+(b))")
    True
    >>> has_balanced_parentheses("a)+(b")
    False
    """
    raise NotImplementedError


def convert_to_snake_case(name):
    """Return `name` in lowercase, with "_" before each uppercase letter except at index 0.

    `name` consists of letters and digits, and may be empty.

    >>> convert_to_snake_case("MaxRowCount2")
    'max_row_count2'
    """
    raise NotImplementedError


def find_top_scorers(scores):
    """Return an alphabetically sorted list of the names that have the maximum score.

    `scores` maps names to integers, which may be negative. Return [] if it is empty.

    >>> find_top_scorers({"mia": 9, "bo": 4, "ada": 9})
    ['ada', 'mia']
    """
    raise NotImplementedError


def subtract_order(stock, order):
    """Return a new dict of the quantities that remain in `stock` after subtracting `order`.

    Both map item names to positive integers. Omit items whose remaining quantity is 0 or less,
    and ignore ordered items that are not in `stock`. Do not modify either argument.

    >>> subtract_order({"pen": 5, "ink": 2, "pad": 1}, {"pen": 3, "ink": 2, "cup": 4})
    {'pen': 2, 'pad': 1}
    """
    raise NotImplementedError


def count_leap_years(start, end):
    """Return the number of leap years from `start` to `end` inclusive, where start <= end.

    A leap year is divisible by 4, but a year divisible by 100 must also be divisible by 400.

    >>> count_leap_years(1896, 1908)
    3
    """
    raise NotImplementedError
