"""Exercise 13: a data set in a CSV file.

The full lesson is in ex13_dataset.md.
Check your work with `grader check ex13`.
"""

import pandas as pd


def load_houses(min_area):
    """Return the rows of data/houses.csv that have a price, and an area of at least min_area.

    The result is a DataFrame with the file's columns. Keep the order and the index of the rows.

    >>> len(load_houses(0))
    27
    """
    # TODO: read the file, and select the rows.
    raise NotImplementedError


def average_by_district(houses, column):
    """Return a Series with the mean of column for each district, sorted by district.

    Do not modify houses.

    >>> houses = pd.DataFrame({"district": ["b", "a", "b"], "price": [10, 50, 30]})
    >>> average_by_district(houses, "price").tolist()
    [50, 20]
    """
    # TODO: group the rows, and average each group.
    raise NotImplementedError
