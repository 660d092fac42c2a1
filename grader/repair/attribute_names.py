"""Finds the attributes that an edit of a method may use."""

import ast
import re
from collections.abc import Sequence

from grader.models.answer_key import GradedFunction
from grader.models.call_result import CallProfile
from grader.repair.fragment import SourceFragment

_SCENARIO_ATTRIBUTE = re.compile(r"\.([^\W\d]\w*)\b(?!\()")
_MAX_NAME_COUNT = 20


def find_attribute_names(
    fragments: Sequence[SourceFragment], function: GradedFunction, profile: CallProfile
) -> list[str]:
    """Return the attributes that the scenario reads, the instance had, or `fragments` mention."""
    scenario_lines = function.scenario.lines if function.scenario else []
    names = _SCENARIO_ATTRIBUTE.findall("\n".join(scenario_lines))
    names += [
        name.removeprefix("self.") for name in profile.variable_types if name.startswith("self.")
    ]
    names += [
        node.attr
        for fragment in fragments
        for node in fragment.find_nodes(ast.Attribute)
        if fragment.get_text(node.value) == "self"
    ]
    return list(dict.fromkeys(filter(str.isidentifier, names)))[:_MAX_NAME_COUNT]
