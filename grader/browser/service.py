"""The Python behind the page. `Service.handle_request` answers each of the page's requests.

Only `check` is on the path to the first verdict, so the other methods import their modules when
they are first called.
"""

import base64
import json
from typing import TYPE_CHECKING, Any

import msgspec

from grader import config
from grader.analysis.classes import split_indent
from grader.browser import replies
from grader.browser.check import check_exercise
from grader.browser.page_grader import PageGrader, replace_lone_surrogates
from grader.browser.reference_plots import ReferencePlotter
from grader.errors import InternalError, UserError
from grader.learner.command_syntax import remove_commands
from grader.models.answer_key import AnswerKey, Exercise
from grader.sandbox.sandbox import Sandbox

if TYPE_CHECKING:
    from grader.browser.plots import PlotDrawer

type _Parameters = dict[str, Any]


class Service:
    """Grades and runs the files of each request with `key`, in `sandbox`."""

    def __init__(self, key: AnswerKey, sandbox: Sandbox) -> None:
        self._key = key
        self._sandbox = sandbox
        self._reference_plotter = ReferencePlotter(key, sandbox)
        self._grader: PageGrader | None = None
        self._plot_drawer: PlotDrawer | None = None
        self._handler_by_method = {
            "check": self._check_exercise,
            "plot": self._draw_plots,
            "runExample": self._run_example,
            "runFile": self._run_file,
            "solution": self._get_solution,
            "loadFile": self._load_file,
        }

    def handle_request(self, method: str, parameters_json: str) -> str:
        """Return the JSON of the reply that `replies` defines, or else {"userError": message}."""
        try:
            # Unlike msgspec, `json` accepts the lone surrogates that JavaScript's strings can have.
            reply: object = self._handler_by_method[method](json.loads(parameters_json))
        except UserError as error:
            reply = {"userError": str(error)}
        except InternalError as error:
            self._grader = None
            self._sandbox.stop_workers()
            reply = {"userError": f"The grader failed, not your code. {error} Try again."}
        return msgspec.json.encode(reply).decode()

    def _check_exercise(self, parameters: _Parameters) -> replies.CheckReply:
        return check_exercise(
            self._prepare_grader(parameters["files"]),
            self._find_exercise(parameters["exercise"]),
            should_search=parameters.get("shouldSearch", False),
        )

    def _draw_plots(self, parameters: _Parameters) -> replies.PlotReply:
        from grader.browser.plots import PlotDrawer

        grader = self._prepare_grader(parameters["files"])
        if self._plot_drawer is None or self._plot_drawer.grader is not grader:
            self._plot_drawer = PlotDrawer(grader)
        return self._plot_drawer.draw_plots(parameters["name"], parameters.get("options", {}))

    def _run_example(self, parameters: _Parameters) -> replies.ScriptReply:
        from grader.browser.scripts import run_example

        return run_example(
            self._key,
            self._sandbox,
            files=parameters["files"],
            exercise=self._find_exercise(parameters["exercise"]),
            source=parameters["source"],
            earlier_sources=parameters.get("earlierSources", []),
        )

    def _run_file(self, parameters: _Parameters) -> replies.ScriptReply:
        from grader.browser.scripts import run_file

        exercise = self._find_exercise(parameters["exercise"])
        return run_file(self._key, self._sandbox, files=parameters["files"], exercise=exercise)

    def _get_solution(self, parameters: _Parameters) -> replies.SolutionReply:
        from grader.learner.solution import explain_solution

        name = parameters["name"]
        if not self._key.references:
            raise UserError('This site has no solutions. Try "Next hint".')
        function = self._key.find_function(name)
        if function is None or name not in self._key.references:
            raise UserError(f"{name} has no solution to show.")
        paragraphs = explain_solution(self._prepare_grader(parameters["files"]), function)
        return replies.SolutionReply(
            source=split_indent(self._key.references[name].source)[1],
            explanation=" ".join(map(remove_commands, paragraphs)).strip(),
        )

    def _load_file(self, parameters: _Parameters) -> replies.LoadFileReply:
        from grader.browser.work_file import read_work_file

        name = replace_lone_surrogates(parameters["name"])
        return read_work_file(self._key, name, base64.b64decode(parameters["base64"]))

    def _prepare_grader(self, files: dict[str, str]) -> PageGrader:
        """Return a grader of `files` with a full time budget. It is kept until they change."""
        if self._grader is None or self._grader.files != files:
            self._grader = PageGrader(self._key, files, self._sandbox, self._reference_plotter)
        self._grader.runner.client.reset_time_budget()
        return self._grader

    def _find_exercise(self, name: str) -> Exercise:
        return config.find_exercise(self._key.exercises, name)
