"""Writes a test case of a class or a method as the lines that a learner could run."""

from grader.models.answer_key import GradedFunction


def format_scenario_code(function: GradedFunction, argument_texts: list[str]) -> list[str]:
    """Return an assignment for each parameter of the scenario, and then its body."""
    scenario = function.scenario
    assert scenario
    omitted_count = len(function.parameters) - len(argument_texts)
    default_texts = scenario.default_sources[-omitted_count:] if omitted_count > 0 else []
    values = zip(function.parameters, argument_texts + default_texts, strict=False)
    return [*(f"{parameter} = {text}" for parameter, text in values), *scenario.lines]
