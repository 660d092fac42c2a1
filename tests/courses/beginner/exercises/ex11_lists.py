"""Exercise 11: lists and tuples."""


def find_second_largest(numbers):
    """Return the second largest distinct value in the list `numbers`.

    Return None if `numbers` has fewer than two distinct values. Do not modify `numbers`.

    >>> find_second_largest([4, 9, 2, 9, 7])
    7
    """
    raise NotImplementedError


def compute_running_totals(numbers):
    """Return a new list whose element at index i is the sum of numbers[0] to numbers[i].

    Do not modify `numbers`.

    >>> compute_running_totals([3, 1, 4])
    [3, 4, 8]
    """
    raise NotImplementedError


def merge_sorted_lists(left, right):
    """Return a new ascending list of all elements of the ascending lists `left` and `right`.

    Keep duplicates. Do not call sort or sorted, and do not modify the arguments.

    >>> merge_sorted_lists([1, 4, 6], [2, 4])
    [1, 2, 4, 4, 6]
    """
    raise NotImplementedError


def rotate_tuple(items, steps):
    """Return the tuple `items` rotated right by `steps` positions.

    `steps` is at least 0 and may exceed len(items). `items` may be empty.

    >>> rotate_tuple((1, 2, 3, 4, 5), 2)
    (4, 5, 1, 2, 3)
    """
    raise NotImplementedError


def remove_duplicates(items):
    """Return a new list of the first occurrence of each value in `items`, in the original order.

    Do not modify `items`.

    >>> remove_duplicates([3, 1, 3, 2, 1])
    [3, 1, 2]
    """
    raise NotImplementedError


def find_insertion_index(values, target):
    """Return the lowest index at which inserting `target` keeps `values` in ascending order.

    `values` is a sorted list or tuple, and may be empty. Do not modify it.

    >>> find_insertion_index((1, 5, 5, 8), 5)
    1
    >>> find_insertion_index([1, 5], 7)
    2
    """
    raise NotImplementedError


def has_booking_conflict(bookings):
    """Return True if two bookings of the same room overlap in time, and False otherwise.

    `bookings` is an unsorted tuple of (room, start, end) tuples, with start < end.
    A booking that starts exactly when another ends does not overlap it.

    >>> has_booking_conflict((("A", 9, 11), ("B", 9, 10), ("A", 10, 12)))
    True
    """
    raise NotImplementedError


def select_top_scorers(records, count):
    """Return a list of the names of the `count` highest scorers, in descending order of score.

    `records` is a list of (name, score) tuples with distinct names and scores of at least 0.
    Order equal scores alphabetically by name. Return all names if `count` exceeds len(records).
    Do not call sort, sorted, min or max, and do not modify `records`.

    >>> select_top_scorers([("Eva", 7), ("Dan", 9), ("Ben", 7)], 2)
    ['Dan', 'Ben']
    """
    raise NotImplementedError


def measure_longest_run(items):
    """Return the length of the longest run of equal adjacent elements in the list `items`.

    Return 0 if `items` is empty.

    >>> measure_longest_run([2, 2, 5, 5, 5, 2])
    3
    """
    raise NotImplementedError
