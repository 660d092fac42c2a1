"""Exercise 40: house prices."""

import pandas as pd  # noqa: F401


def load_houses(min_price):
    """Return the rows of data/houses.csv whose price is at least min_price, with `sold` as dates.

    >>> len(load_houses(0)) == len(pd.read_csv("data/houses.csv"))
    True
    """
    raise NotImplementedError


def fill_area(houses):
    """Return a copy of houses in which each missing area is the mean area."""
    raise NotImplementedError


def summarize_cities(houses):
    """Return the mean area by city after fill_area, as a Series, and the number of houses."""
    raise NotImplementedError


def total_area(min_price):
    """Return the total area of load_houses(min_price), after fill_area."""
    raise NotImplementedError
