"""A debugger for one call, in which quitting or an interrupt ends that call.

pdb does not ensure this. It quits by raising an exception once, which the learner's `except` can
catch, and IPython's version resumes the call after an interrupt at its prompt.
"""

import bdb
import pdb
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FrameType
from typing import Any, NoReturn

from grader.models.answer_key import DRIVER_FILENAME

_MONITORING_TOOL_COUNT = 6
_LIBRARY_DIRECTORY_NAMES = ("site-packages", "dist-packages")


class CallDebugger(pdb.Pdb):  # ipykernel replaces pdb.Pdb with IPython's debugger.
    """Use it inside `handle_interrupts`. `is_aborted` is set by q, end of input or an interrupt."""

    def __init__(self) -> None:
        super().__init__(nosigint=True, skip=["bdb", "grader.*"])
        if hasattr(self, "set_theme_name"):  # IPython 9 prints its own color codes as text.
            self.set_theme_name("nocolor")
        self.is_aborted = False
        self._awaited_method = ""
        self._exit_stack = ExitStack()  # Undoes every change to the process.

    @contextmanager
    def handle_interrupts(self) -> Iterator[None]:
        """Make SIGINT abort the call, and make a breakpoint in the code stop in this debugger."""
        with self._exit_stack as exit_stack:
            if threading.current_thread() is threading.main_thread():
                previous_handler = signal.signal(signal.SIGINT, self._handle_sigint)
                exit_stack.callback(signal.signal, signal.SIGINT, previous_handler)
            for module, name in ((sys, "breakpointhook"), (pdb, "set_trace")):
                exit_stack.callback(setattr, module, name, getattr(module, name))
                setattr(module, name, self._stop_in_caller)
            try:
                yield
            except (KeyboardInterrupt, bdb.BdbQuit):
                self.is_aborted = True

    def start_in_method(self, method_name: str) -> None:
        """Do not stop before the first call of `method_name`, which may be empty for any method."""
        self._awaited_method = method_name

    def stop_here(self, frame: FrameType) -> bool:
        if frame.f_code.co_filename == DRIVER_FILENAME:  # A scenario, which has no source to list.
            return False
        if self._awaited_method and frame.f_code.co_name != self._awaited_method:
            return False
        self._awaited_method = ""
        return super().stop_here(frame)

    def break_anywhere(self, frame: FrameType) -> bool:
        # Python traces the calls of a frame only if this or `stop_here` is true.
        return bool(self._awaited_method) or super().break_anywhere(frame)

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        if self.is_aborted:
            self.set_quit()
        else:
            super().interaction(frame, traceback)

    def cmdloop(self, intro: Any = None) -> None:
        try:
            super().cmdloop(intro)
        # A kernel raises NotImplementedError if its front end cannot prompt for input.
        except (KeyboardInterrupt, NotImplementedError):
            self.set_quit()

    def postcmd(self, stop: bool, line: str) -> bool:
        if self.is_aborted:  # pdb catches an interrupt of a command such as `p f(x)`.
            self.set_quit()
            return True
        return super().postcmd(stop, line)

    def set_quit(self) -> None:
        super().set_quit()
        self._abort_call()

    def _stop_in_caller(self, *args: object, **kwargs: object) -> None:
        # Pdb.set_trace would keep this instance for breakpoints after the call has ended.
        bdb.Bdb.set_trace(self, sys._getframe(1))

    def _handle_sigint(self, signal_number: int, frame: FrameType | None) -> NoReturn:
        self._abort_call()
        raise KeyboardInterrupt

    def _abort_call(self) -> None:
        """Make every jump in the learner's running functions raise, so that no loop can repeat.

        A trace function cannot do this, because Python removes one that raises.
        """
        self.is_aborted = True
        monitoring = sys.monitoring
        tool_id = _find_monitoring_tool_id()
        if tool_id is None:
            return
        if monitoring.get_tool(tool_id) is None:
            monitoring.use_tool_id(tool_id, __name__)
            self._exit_stack.callback(monitoring.free_tool_id, tool_id)
        monitoring.register_callback(tool_id, monitoring.events.JUMP, _raise_interrupt)
        for code in _find_running_learner_code():
            monitoring.set_local_events(tool_id, code, monitoring.events.JUMP)
            self._exit_stack.callback(monitoring.set_local_events, tool_id, code, 0)


def _find_monitoring_tool_id() -> int | None:
    """Return an id that is free, or that this module holds. The lowest ids are other tools'."""
    for tool_id in reversed(range(_MONITORING_TOOL_COUNT)):
        if sys.monitoring.get_tool(tool_id) in (None, __name__):
            return tool_id
    return None


def _raise_interrupt(*event_arguments: object) -> NoReturn:
    raise KeyboardInterrupt


def _find_running_learner_code() -> Iterator[CodeType]:
    """Yield the code of each frame inside the debugged call that is not a library's."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") != "grader.learner.debug":
        package_name = str(frame.f_globals.get("__name__")).partition(".")[0]
        is_installed = any(name in frame.f_code.co_filename for name in _LIBRARY_DIRECTORY_NAMES)
        if not (is_installed or package_name in {"grader", *sys.stdlib_module_names}):
            yield frame.f_code
        frame = frame.f_back
