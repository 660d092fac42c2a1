"""`grader watch`: grades on every save, and shows one failure at a time.

There are three threads. The poller and the screen put events on a queue, and the grading thread
handles them and updates the screen.
"""

import queue
import threading

from grader.errors import UserError
from grader.escaping import escape_control_characters
from grader.grading.pipeline import SubmissionGrader
from grader.learner.check import format_notes
from grader.learner.hint_builder import build_hint_sequence
from grader.learner.hints import HintSequence, reveal_next_hint
from grader.learner.session import find_target_function, find_unsolved_function, select_functions
from grader.learner.watch_polling import SaveEvent, SavePoller
from grader.learner.watch_screen import WatchScreen
from grader.learner.workspace import Workspace
from grader.models.answer_key import AnswerKey, GradedFunction
from grader.models.grade import FunctionResult
from grader.reporting.function_feedback import format_failure
from grader.reporting.progress import format_next_step, format_progress, format_questions
from grader.reporting.styled_line import StyledLine
from grader.sandbox.preflight import open_learner_sandbox
from grader.sandbox.sandbox import Sandbox
from grader.submission.loader import load_submission


class _HintEvent:
    """The learner pressed the hint key."""


type _EventQueue = queue.SimpleQueue[SaveEvent | _HintEvent]


def watch_workspace(workspace: Workspace, key: AnswerKey, name: str | None) -> None:
    """Grade the workspace's submission after each save, until the learner quits.

    A failure of the function or exercise `name` is shown before any other.
    """
    events: _EventQueue = queue.SimpleQueue()
    stop_event = threading.Event()
    screen = WatchScreen(on_hint_key=lambda: events.put(_HintEvent()))
    poller = SavePoller(workspace)
    with open_learner_sandbox(key.limits) as sandbox:
        grading_loop = _GradingLoop(
            workspace=workspace, name=name, key=key, sandbox=sandbox, screen=screen, events=events
        )

        def start_threads() -> None:
            threading.Thread(
                target=poller.poll_until_stopped, args=(events.put, stop_event), daemon=True
            ).start()
            threading.Thread(
                target=grading_loop.handle_events, args=(stop_event,), daemon=True
            ).start()

        try:
            screen.run_until_quit(on_start=start_threads)
        finally:
            stop_event.set()


class _GradingLoop:
    """Grades the submission on a save event, and reveals a hint on a hint event."""

    def __init__(
        self,
        *,
        workspace: Workspace,
        name: str | None,
        key: AnswerKey,
        sandbox: Sandbox,
        screen: WatchScreen,
        events: _EventQueue,
    ) -> None:
        self._workspace = workspace
        self._name = name
        self._key = key
        self._sandbox = sandbox
        self._screen = screen
        self._events = events
        self._hint_sequence: HintSequence | None = None  # For the failure on the screen.

    def handle_events(self, stop_event: threading.Event) -> None:
        """Handle events until the process exits. An unexpected exception closes the screen."""
        try:
            while True:
                self._handle_event(self._events.get())
        except Exception as error:
            if not stop_event.is_set():  # After that, an error only means that the sandbox closed.
                self._screen.exit_with_exception(error)

    def _handle_event(self, event: SaveEvent | _HintEvent) -> None:
        try:
            if isinstance(event, SaveEvent):
                self._grade_submission(event.file_name)
            elif self._hint_sequence:
                self._screen.show_hints(reveal_next_hint(self._workspace.root, self._hint_sequence))
        except UserError as error:
            self._screen.show_result([StyledLine(escape_control_characters(str(error)), "yellow")])

    def _grade_submission(self, saved_file_name: str) -> None:
        """Show the first failure as soon as it is known, and then the progress of the course."""
        submission = load_submission(self._workspace.submission_path)
        grader = SubmissionGrader(self._key, submission, self._sandbox)
        self._screen.show_grading_message()
        unsolved_function = self._show_first_failure(grader, saved_file_name)
        results = self._grade_course(grader)
        if results is not None:
            other_notes = grader.collect_notes()[len(grader.read_errors) :]
            self._screen.show_progress(
                format_progress(self._key, results)
                + format_questions(self._key.questions)
                + format_notes(other_notes)
            )
            if unsolved_function is None:
                self._screen.show_result([format_next_step(self._key, results, None)])
        unsolved_name = unsolved_function.name if unsolved_function else None
        self._hint_sequence = build_hint_sequence(grader, unsolved_name)

    def _show_first_failure(
        self, grader: SubmissionGrader, saved_file_name: str
    ) -> GradedFunction | None:
        """Show and return an unsolved function, preferring `_name` or else the saved exercise."""
        heading = format_notes(grader.read_errors)
        function = None
        if name := self._name or self._find_exercise_name(saved_file_name):
            function = find_unsolved_function(grader, select_functions(self._key, name))
            if function is None:
                heading.append(StyledLine(f"{name} is correct.", "green"))
                self._screen.show_result(heading)
        function = function or find_target_function(grader)
        if function:
            # The search for the faulty line is slow, so the result is shown without it first.
            for grade in (grader.grade_without_search, grader.grade_function):
                failure_lines = format_failure(grade(function), include_hint=False)
                self._screen.show_result(heading + failure_lines)
        return function

    def _find_exercise_name(self, file_name: str) -> str | None:
        for exercise in self._key.graded_exercises:
            if file_name.startswith(exercise.name):
                return exercise.name
        return None

    def _grade_course(self, grader: SubmissionGrader) -> dict[str, FunctionResult] | None:
        """Return the results of all functions, or None as soon as a newer event is waiting."""
        results = {}
        for function in self._key.functions + self._key.final_checks:
            if not self._events.empty():
                return None
            results[function.name] = grader.grade_function(function)
        return results
