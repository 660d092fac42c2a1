"""Exercise 13: a data set in a CSV file."""

import pandas as pd


def load_houses(min_area):
    houses = pd.read_csv("data/houses.csv").dropna(subset=["price"])
    return houses[houses["area"] >= min_area]


def average_by_district(houses, column):
    return houses.groupby("district")[column].mean()
