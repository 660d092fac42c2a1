"""Exercise 40: house prices."""

from pathlib import Path

import pandas as pd

HOUSES = pd.read_csv(Path(__file__).parent / "data" / "houses.csv", parse_dates=["sold"])


def load_houses(min_price):
    return HOUSES[HOUSES["price"] >= min_price]


def fill_area(houses):
    return houses.fillna({"area": houses["area"].mean()})


def summarize_cities(houses):
    return fill_area(houses).groupby("city")["area"].mean(), len(houses)


def total_area(min_price):
    return float(fill_area(load_houses(min_price))["area"].sum())
