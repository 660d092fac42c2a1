"""What an author is told about a scenario that cannot be used."""

import pytest

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.scenarios import bind_scenario, build_scenario
from grader.models.answer_key import Check, DriverScript
from grader.models.answer_key import TestCase as Case


class Counter:
    def __init__(self):
        self.total = 0

    def add(self, amount):
        self.total += amount

    def add_twice(self, amount):
        self.add(amount)
        self.add(amount)

    def __len__(self):
        return self.total


def add_amount(cls, amount=2):
    """This docstring is not shown."""
    counter = cls()
    counter.add_twice(amount)
    return counter.total, len(counter)


def build_counter_scenario(name):
    checks = [Check("id", "title", 1, [Case([1])], "")]
    script = DriverScript("add_amount", "", [])
    return build_scenario(name, bind_scenario(add_amount, Counter), script, checks)


def test_scenario_records_its_lines_and_the_methods_that_it_calls_itself():
    scenario = build_counter_scenario("Counter.add_twice")
    assert scenario.lines == [
        "counter = Counter()",
        "counter.add_twice(amount)",
        "counter.total, len(counter)",
    ]
    assert scenario.default_sources == ["2"]
    assert scenario.called_methods == ["__init__", "__len__", "add_twice"]


def test_scenario_must_call_the_graded_method_itself():
    with pytest.raises(CourseDefinitionError, match=r"never calls Counter\.add itself"):
        build_counter_scenario("Counter.add")


def take_no_class(amount):
    return Counter().add(amount)


def take_any_arguments(*args):
    pass


@pytest.mark.parametrize("scenario", [take_no_class, take_any_arguments, lambda cls: 0, "name"])
def test_scenario_must_be_a_def_that_takes_the_class(scenario):
    with pytest.raises(CourseDefinitionError, match="a scenario is a def that takes the class"):
        bind_scenario(scenario, Counter)
