"""Exercise 14: lists, records, strings and dicts."""


def find_last_index(items, target):
    """Return the index of the last occurrence of target in items, or -1 if there is none.

    >>> find_last_index([4, 7, 4, 9], 4)
    2
    """
    raise NotImplementedError


def count_above_mean(numbers):
    """Return how many elements of numbers are greater than their mean, or 0 if numbers is empty.

    >>> count_above_mean([1, 2, 6, 7])
    2
    """
    raise NotImplementedError


def select_in_range(numbers, low, high):
    """Return a list of the elements of numbers from low to high inclusive, in their original order.

    >>> select_in_range([8, 3, 12, 5], 3, 9)
    [8, 3, 5]
    """
    raise NotImplementedError


def find_closest_value(numbers, target):
    """Return the element of numbers closest to target, or None if numbers is empty.

    If two are equally close, return the smaller.

    >>> find_closest_value([1, 8, 14], 10)
    8
    """
    raise NotImplementedError


def sort_by_length(words):
    """Return a new list of words, shortest first.

    Words of equal length keep their original order. Do not modify words. Write the sorting
    algorithm yourself.

    >>> sort_by_length(["pear", "fig", "banana"])
    ['fig', 'pear', 'banana']
    """
    raise NotImplementedError


def find_cheapest_product(products):
    """Return the name of the cheapest product in stock, or None if no product is in stock.

    Each product is a tuple (name, price, quantity), and is in stock if quantity > 0. In a tie,
    return the first.

    >>> find_cheapest_product([("pen", 3, 10), ("ink", 2, 0), ("pad", 5, 1)])
    'pen'
    """
    raise NotImplementedError


def sum_columns(matrix):
    """Return a list of the column sums of matrix, a list of rows of equal length.

    Return [] if matrix has no rows.

    >>> sum_columns([[1, 2, 3], [4, 5, 6]])
    [5, 7, 9]
    """
    raise NotImplementedError


def is_strictly_increasing(numbers):
    """Return whether each element of numbers is greater than the previous one.

    Return True for fewer than two elements.

    >>> is_strictly_increasing([1, 4, 9])
    True
    """
    raise NotImplementedError


def has_pair_with_sum(numbers, total):
    """Return whether two elements of numbers, at different indices, add up to total.

    >>> has_pair_with_sum([2, 9, 5], 7)
    True
    """
    raise NotImplementedError


def partition_by_parity(numbers):
    """Return a tuple of two tuples: the even and the odd elements of the tuple numbers, each in
    their original order.

    >>> partition_by_parity((3, 8, 5, 2))
    ((8, 2), (3, 5))
    """
    raise NotImplementedError


def find_cell(grid, target):
    """Return (row_index, column_index) of the first occurrence of target in grid, searching row by
    row, or None if there is none.

    >>> find_cell([[1, 2, 3], [4, 5, 6]], 4)
    (1, 0)
    """
    raise NotImplementedError


def rank_teams(teams):
    """Return the names of teams, a list of (name, points) tuples, by descending points.

    Order ties alphabetically. Do not modify teams. Write the sorting algorithm yourself.

    >>> rank_teams([("Oslo", 4), ("Rome", 9), ("Bern", 6)])
    ['Rome', 'Bern', 'Oslo']
    """
    raise NotImplementedError


def build_initials(full_name):
    """Return the first letter of each word of full_name in uppercase, each followed by a period.

    Words are separated by one or more spaces.

    >>> build_initials("ada King lovelace")
    'A.K.L.'
    """
    raise NotImplementedError


def is_valid_username(username):
    """Return whether username has 3 to 8 characters, starts with a letter, and contains only
    letters, digits and underscores.

    >>> is_valid_username("ada_99")
    True
    """
    raise NotImplementedError


def find_common_prefix(first, second):
    """Return the longest string that both first and second start with.

    >>> find_common_prefix("flower", "flour")
    'flo'
    """
    raise NotImplementedError


def sum_by_category(expenses):
    """Return a dict of the total amount for each category in expenses, a list of (category, amount)
    tuples.

    Amounts may be zero or negative.

    >>> sum_by_category([("food", 5), ("bus", 2), ("food", 4)])
    {'food': 9, 'bus': 2}
    """
    raise NotImplementedError


def compute_shortages(required, stock):
    """Return a dict of the missing quantity of each item for which required exceeds stock.

    An item absent from stock has quantity 0. Do not modify the arguments.

    >>> compute_shortages({"pen": 5, "ink": 1}, {"pen": 2, "ink": 4})
    {'pen': 3}
    """
    raise NotImplementedError


def find_repeated_values(items):
    """Return the set of values that occur more than once in items.

    >>> find_repeated_values([3, 1, 3, 2, 1])
    {1, 3}
    """
    raise NotImplementedError


def compute_parking_fee(minutes):
    """Return the integer fee for parking for minutes.

    Up to 30 minutes inclusive is free. Otherwise each started hour, including the first, costs 3,
    with a maximum fee of 20.

    >>> compute_parking_fee(130)
    9
    """
    raise NotImplementedError


def count_divisors(number):
    """Return how many positive integers divide the positive integer number, including 1 and number.

    >>> count_divisors(12)
    6
    """
    raise NotImplementedError
