"""Shows a file in exercises/data/, and DataFrames and Series as arguments and results."""

import pandas as pd

from grader.authoring import function

HOUSES = pd.read_csv("data/houses.csv").dropna()

load = function(
    "load_houses",
    points=3,
    hints="""Which two conditions must a row meet?
    pd.read_csv reads the file. An empty field becomes NaN, and dropna removes such rows.""",
)


@load.check
def draw_area(draw):
    """keeps the rows with a price and at least min_area"""
    return draw.choice(*HOUSES["area"].nlargest(8))


average = function(
    "average_by_district", points=3, hints="groupby splits a DataFrame by the values of a column."
)


@average.check(weight=3)
def draw_houses(draw):
    """averages the column within each district"""
    return HOUSES.sample(6, random_state=draw.random), draw.choice("area", "price")


average.keeps_arguments(draw_houses)
