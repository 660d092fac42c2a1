"""Exercise 30: lists, strings, dicts and integers."""


def find_largest_drop(prices):
    """Return the largest decrease from one price to the next, or 0 if no price decreases.

    >>> find_largest_drop([5, 9, 4, 3, 8])
    5
    """
    raise NotImplementedError


def interleave_lists(first, second):
    """Return a new list that alternates elements of first and second, starting with first.

    The remaining elements of the longer list go at the end. Do not modify the arguments.

    >>> interleave_lists([1, 2], [7, 8, 9, 6])
    [1, 7, 2, 8, 9, 6]
    """
    raise NotImplementedError


def compute_median(numbers):
    """Return the median of numbers, or None if the list is empty. Do not modify numbers.

    The median is the middle value in sorted order, or the mean of the two middle values.

    >>> compute_median([7, 1, 4, 3])
    3.5
    """
    raise NotImplementedError


def sum_columns(rows):
    """Return a list of the column sums of rows, or [] if there are no rows.

    All rows have the same length. Do not modify rows.

    >>> sum_columns([[1, 2, 3], [10, 20, 30]])
    [11, 22, 33]
    """
    raise NotImplementedError


def find_closest_value(numbers, target):
    """Return the element of the non-empty tuple numbers that is closest to target.

    If two elements are equally close, return the smaller one.

    >>> find_closest_value((12, 7, 3, 20), 5)
    3
    """
    raise NotImplementedError


def find_common_prefix(first, second):
    """Return the longest string that both first and second start with. It may be empty.

    >>> find_common_prefix("planet", "plaster")
    'pla'
    """
    raise NotImplementedError


def is_strong_password(password):
    """Return True if password is strong, and False otherwise.

    A strong password has at least 8 characters, including an uppercase letter, a lowercase
    letter and a digit. Other characters are allowed.

    >>> is_strong_password("Orange#42")
    True
    """
    raise NotImplementedError


def group_by_length(words):
    """Return a dict that maps each word length to the list of words of that length.

    Each list keeps the order of words and has no duplicates.

    >>> group_by_length(["to", "be", "not", "to"])
    {2: ['to', 'be'], 3: ['not']}
    """
    raise NotImplementedError


def select_passing_averages(grades, cutoff):
    """Return a new dict from name to average grade, for averages of at least cutoff.

    grades maps each name to a list of grades. Omit names whose list is empty.

    >>> select_passing_averages({"Ana": [70, 75], "Ben": [40], "Cy": []}, 60)
    {'Ana': 72.5}
    """
    raise NotImplementedError


def count_collatz_steps(number):
    """Return how many steps reduce the positive integer number to 1.

    A step halves an even number, and replaces an odd number n with 3n + 1.

    >>> count_collatz_steps(5)
    5
    """
    raise NotImplementedError
