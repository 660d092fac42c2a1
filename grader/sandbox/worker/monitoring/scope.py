"""Decides which frames of a call are subject to the rules of the graded function."""

from collections.abc import Collection, Container
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from grader.models.names import get_method_name, get_short_name


@dataclass(frozen=True)
class RuleScope:
    """The code of `function_name` and of its helpers, but not that of `exempt_names`."""

    function_name: str  # "Class.method" for a method.
    filenames: Container[str]  # Of the submitted code.
    builtins: dict[str, Any] | None = None  # Of the submitted code, and of what it passes to eval.
    exempt_names: Collection[str] = ()
    # A graded function may be a lambda or an alias, whose code has another name.
    function_code: CodeType | None = None
    exempt_codes: Container[CodeType] = ()

    def is_submitted(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename in self.filenames or frame.f_builtins is self.builtins

    def find_responsible_frame(self, frame: FrameType | None) -> FrameType | None:
        """Return `frame` or its nearest caller in a submitted file, if the rules apply there.

        They apply to a method only while it runs, and not to the others that its check calls.
        """
        innermost_frame = None
        while frame:
            code = frame.f_code
            if code.co_filename in self.filenames:
                innermost_frame = innermost_frame or frame
                if self._is_graded_code(code):
                    return innermost_frame
                if code in self.exempt_codes or any(
                    _is_part_of(code, name) for name in self.exempt_names
                ):
                    return None
            frame = frame.f_back
        return None if get_method_name(self.function_name) else innermost_frame

    def _is_graded_code(self, code: CodeType) -> bool:
        return (
            code is self.function_code
            or code.co_name == get_short_name(self.function_name)  # A method may be inherited.
            or _is_part_of(code, self.function_name)
        )


def _is_part_of(code: CodeType, qualified_name: str) -> bool:
    """Return whether `code` is the function `qualified_name`, or is defined inside it."""
    return f"{code.co_qualname}.".startswith(f"{qualified_name}.")
