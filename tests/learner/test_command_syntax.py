"""The commands that messages suggest in a notebook."""

import pytest

from grader.learner.command_syntax import remove_commands, rewrite_commands


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("For help: grader hint", "For help: grader.hint()"),
        ("To step through it: grader debug f", 'To step through it: grader.debug("f")'),
        ("Help: grader hint f, or grader debug f", 'Help: grader.hint("f"), or grader.debug("f")'),
        (
            "Try: grader check f. Then: grader examples",
            'Try: grader.check("f"). Then: grader.examples()',
        ),
        ("Try: grader debug Model.fit. Or not.", 'Try: grader.debug("Model.fit"). Or not.'),
        ("Anyway: grader solution f --yes", 'Anyway: grader.solution("f", yes=True)'),
        (
            "Try: grader explore ex09 --eta -0.5 --batch-size 2.",
            'Try: grader.explore("ex09", eta=-0.5, batch_size=2).',
        ),
        ("To plot it: grader show ex07\n</div>", 'To plot it: grader.show("ex07")\n</div>'),
        ("For the whole course: pytest grader", "For the whole course: grader.check()"),
        ("Run `pytest grader -k ex02` again.", 'Run `grader.check("ex02")` again.'),
        ("For the next step, run: grader", "For the next step, run: grader.check()"),
        ('Try: grader.show("ex02")', 'Try: grader.show("ex02")'),
        ("The module `grader` is imported.", "The module `grader` is imported."),
        ("The grader shows it.", "The grader shows it."),
    ],
)
def test_suggested_terminal_commands_become_calls(message, expected):
    assert rewrite_commands(message) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("It is 2.5 times slower. To plot it: grader show f", "It is 2.5 times slower."),
        ("Stuck? grader hint f. Or read the lesson.", "Or read the lesson."),
        ("The grader finds it by name. Rename it.", "The grader finds it by name. Rename it."),
    ],
)
def test_sentence_with_a_command_is_removed(message, expected):
    assert remove_commands(message) == expected
