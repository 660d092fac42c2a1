"""The full-screen display of `grader watch`, and its key bindings."""

import textwrap
from collections.abc import Callable
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window

from grader.reporting.styled_line import StyledLine

_HELP_TEXT = " Save a file to grade it.   h: hint   q: quit"
_QUIT_KEYS = ("q", "c-c", "c-d")
_GRADING_MESSAGE = StyledLine("Grading...")
_CODE_GUTTER = " | "  # Follows the line number in a code listing.


class WatchScreen:
    """Shows a result, the revealed hints and the progress, from top to bottom.

    `run_until_quit` runs on the main thread. Any thread may call the other public methods.
    """

    def __init__(self, on_hint_key: Callable[[], None]) -> None:
        self._result_lines = [_GRADING_MESSAGE]
        self._hint_lines: list[StyledLine] = []
        self._progress_lines: list[StyledLine] = []
        key_bindings = KeyBindings()
        key_bindings.add("h")(lambda event: on_hint_key())
        for key in _QUIT_KEYS:
            key_bindings.add(key)(lambda event: event.app.exit())
        body = Window(FormattedTextControl(self._render_body, show_cursor=False), wrap_lines=True)
        help_bar = Window(FormattedTextControl(_HELP_TEXT), height=1, style="reverse")
        self._application: Application[None] = Application(
            Layout(HSplit([body, help_bar])), key_bindings=key_bindings, full_screen=True
        )

    def run_until_quit(self, on_start: Callable[[], None]) -> None:
        self._application.run(pre_run=on_start)

    def exit_with_exception(self, error: Exception) -> None:
        """Close the screen, and make `run_until_quit` raise `error`."""
        if loop := self._application.loop:
            loop.call_soon_threadsafe(partial(self._application.exit, exception=error))

    def show_grading_message(self) -> None:
        """Replace the result and its hints while a new result is computed."""
        self._hint_lines = []
        self.show_result([_GRADING_MESSAGE])

    def show_result(self, lines: list[StyledLine]) -> None:
        self._result_lines = lines
        self._application.invalidate()

    def show_hints(self, lines: list[StyledLine]) -> None:
        self._hint_lines = lines
        self._application.invalidate()

    def show_progress(self, lines: list[StyledLine]) -> None:
        self._progress_lines = lines
        self._application.invalidate()

    def _render_body(self) -> StyleAndTextTuples:
        """Return all lines, with prose wrapped at word boundaries and code left as it is."""
        width = self._application.output.get_size().columns
        wrapper = textwrap.TextWrapper(width, subsequent_indent="  ")
        fragments: StyleAndTextTuples = []
        for line in (*self._result_lines, *self._hint_lines, StyledLine(""), *self._progress_lines):
            text = line.text if _CODE_GUTTER in line.text else wrapper.fill(line.text)
            style = f"ansi{line.color}" if line.color else ""
            fragments.append((style, f"{text}\n"))
        return fragments
