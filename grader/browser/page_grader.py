"""Grades the files in the page's editor, and keeps track of what the browser cannot judge."""

import re
from collections.abc import Collection

from grader.browser.limitations import find_call_limitation, find_limitation, remove_lazy_keywords
from grader.browser.reference_plots import ReferencePlotter
from grader.errors import UserError
from grader.grading.notes import build_notes
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import AnswerKey, GradedFunction, PlotSpec
from grader.models.call_result import CallResult, PlotSeries
from grader.models.submission import SourceFile, Submission
from grader.models.values import Argument
from grader.sandbox.sandbox import Sandbox
from grader.submission.decoding import decode_source

_LONE_SURROGATE_PATTERN = re.compile("[\ud800-\udfff]")


def get_exercise_path(exercise_name: str) -> str:
    return f"exercises/{exercise_name}.py"


def replace_lone_surrogates(text: str) -> str:
    """Return `text` as a browser encodes it. JavaScript's strings can hold half of an emoji."""
    return _LONE_SURROGATE_PATTERN.sub("\ufffd", text)


def build_page_submission(files: dict[str, str]) -> Submission:
    """Return the submission that the grader would read after `files` were downloaded."""
    sources = []
    for path, text in sorted(files.items()):
        code = decode_source(path, replace_lone_surrogates(text).encode())
        sources.append(SourceFile(path, [remove_lazy_keywords(code)]))
    return Submission(sources)


class PageGrader(SubmissionGrader):
    """The grader of `files`, which has the text of each file in the editor by its path."""

    def __init__(
        self,
        key: AnswerKey,
        files: dict[str, str],
        sandbox: Sandbox,
        reference_plotter: ReferencePlotter,
    ) -> None:
        super().__init__(key, build_page_submission(files), sandbox)
        self.files = files
        self._reference_plotter = reference_plotter
        self._limitation_by_name: dict[str, str | None] = {}

    def find_limitation(self, function: GradedFunction) -> str | None:
        """Return why the browser cannot judge `function`, or None if it can."""
        if function.name not in self._limitation_by_name:
            self.grade_without_search(function)
            self._limitation_by_name[function.name] = find_limitation(self, function)
        return self._limitation_by_name[function.name]

    def collect_function_notes(self, function_names: Collection[str]) -> list[str]:
        """Return the notes about the files and `function_names`, whatever else has been graded."""
        record = self._build_record()
        runs = {name: run for name, run in record.runs.items() if name in function_names}
        return build_notes(record._replace(runs=runs))

    def find_plot_faults(self, plot: PlotSpec) -> tuple[list[str], list[str]]:
        """Do not call a function incorrect if the browser cannot judge it."""
        incorrect_names, missing_names = super().find_plot_faults(plot)
        judged_names = [
            name
            for name in incorrect_names
            if not self.find_limitation(self.key.get_function(name))
        ]
        return judged_names, missing_names

    def draw_submitted_plot(self, plot: PlotSpec, option_values: list[Argument]) -> CallResult:
        """Raise UserError if the browser cannot run `plot` with these `option_values`."""
        result = super().draw_submitted_plot(plot, option_values)
        if limitation := find_call_limitation(self.runner.client.sandbox, result):
            raise UserError(f"The browser cannot draw this plot. {limitation}")
        return result

    def draw_reference_plot(
        self, plot: PlotSpec, option_values: list[Argument]
    ) -> list[PlotSeries]:
        """Leave the learner's worker running, so that a slider's next move can use it."""
        return self._reference_plotter.draw_plot(plot, option_values)
