"""Adapts the terminal commands that a message suggests to a notebook, or removes them."""

import re

# A suggestion follows a colon, a question, ", or" or an opening code quote, and ends its clause.
_TERMINAL_COMMAND_PATTERN = re.compile(
    r"""
    (?: (?<=[:?][ ]) | (?<=,[ ]or[ ]) | (?<=`) | (?<=<code>) )
    (?:
        pytest[ ]grader (?: [ ]-k[ ](?P<selection>\w+(?:\.\w+)?) )?
      | grader[ ](?P<command>check|hint|show|explore|solution|debug|examples)
        (?: [ ](?P<name>\w+(?:\.\w+)?) )?
        (?P<options> (?: [ ]--yes | [ ]--[\w-]+[ ]-?\d+(?:\.\d+)?(?:e[-+]?\d+)? )* )
      | (?<=run:[ ])grader
    )
    (?= [.,;]?[ ]*(?:$|<|`) | [.,;][ ] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_SENTENCE_BOUNDARY_PATTERN = re.compile(r"(?<=[.!]) (?=[A-Z])")


def rewrite_commands(message: str) -> str:
    """Return `message` with each suggested `grader hint NAME` as `grader.hint("NAME")`, etc."""
    return _TERMINAL_COMMAND_PATTERN.sub(_format_call, message)


def remove_commands(message: str) -> str:
    """Return `message` without each sentence that suggests a terminal command."""
    sentences = _SENTENCE_BOUNDARY_PATTERN.split(message)
    return " ".join(each for each in sentences if not _TERMINAL_COMMAND_PATTERN.search(each))


def _format_call(match: re.Match[str]) -> str:
    name = match["name"] or match["selection"]
    arguments = [f'"{name}"'] if name else []
    for option in (match["options"] or "").split(" --")[1:]:
        option_name, _, value = option.partition(" ")
        arguments.append(f"{option_name.replace('-', '_')}={value or True}")
    return f"grader.{match['command'] or 'check'}({', '.join(arguments)})"
