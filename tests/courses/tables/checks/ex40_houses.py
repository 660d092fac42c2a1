import pandas as pd

from grader.authoring import function

HOUSES = pd.read_csv("exercises/data/houses.csv", parse_dates=["sold"])

load_houses = function("load_houses", points=2)
fill_area = function("fill_area", points=2)
summarize_cities = function("summarize_cities", points=2)
total_area = function("total_area", points=2)


def draw_price(draw):
    """selects the houses by price"""
    return draw.integer(100, 400)


def draw_houses(draw):
    """works on a sample of the houses"""
    return HOUSES.sample(draw.integer(3, 5), random_state=draw.random)


load_houses.check(280)(draw_price)
total_area.check()(draw_price)
fill_area.keeps_arguments(fill_area.check(HOUSES)(draw_houses))
summarize_cities.check(HOUSES)(draw_houses)
