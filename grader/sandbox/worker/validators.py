"""Runs a validator on one result. In grading, this happens in a worker that has no learner code."""

import ast
from functools import lru_cache
from types import CodeType
from typing import Any

import msgspec
import numpy as np

from grader.analysis.parser import POSTPONED_ANNOTATIONS_FLAG
from grader.models.call_result import Verdict, VerdictKind
from grader.models.result_types import ResultType, describe_result_type
from grader.models.values import decode_argument
from grader.sandbox.protocol import ValidationRequest
from grader.sandbox.worker.environment import truncate_text
from grader.sandbox.worker.plain_data import NotPlainDataError, decode_value, encode_value
from grader.sandbox.worker.plotting import series
from grader.sandbox.worker.random_state import compute_call_seed, override_random_state
from grader.sandbox.worker.type_conversion import convert_result, convert_to_builtin_types

_MAX_MESSAGE_CHARACTERS = 500
_COUNTER_NAME = "_count_passed_assert"


def serialize_result(result: Any) -> bytes:
    """Return `result` for a ValidationRequest, or b"" if it is not plain data."""
    try:
        return msgspec.msgpack.encode(encode_value(convert_to_builtin_types(result)))
    except (NotPlainDataError, RecursionError, TypeError, ValueError):
        return b""


@np.errstate(all="ignore")
def run_validator(request: ValidationRequest) -> Verdict:
    """Return the verdict on `request.serialized_result`. No state is kept between calls."""
    try:
        result = decode_value(msgspec.msgpack.decode(request.serialized_result))
        result = convert_result(result, request.result_type)
    except Exception:  # The bytes are empty, or learner code forged them.
        return Verdict(VerdictKind.NOT_PLAIN_DATA)
    type_sentence = _describe_other_type(result, request.result_type)
    passed_count = 0

    def count_passed_assert() -> None:
        nonlocal passed_count
        passed_count += 1

    script = request.script
    try:
        namespace = {name: decode_argument(value) for name, value in script.global_values.items()}
        namespace |= {"flat": series.flat, _COUNTER_NAME: count_passed_assert}
        with override_random_state(compute_call_seed(request.args)):
            exec(_compile_validator(script.source), namespace)
            returned = namespace[script.name](result, *map(decode_argument, request.args))
    except AssertionError as error:
        return Verdict(VerdictKind.FAILED, _format_message(str(error)), passed_count)
    except (Exception, SystemExit) as error:
        message = f"{type_sentence} Checking the result raised {type(error).__name__}: {error}"
        return Verdict(VerdictKind.RAISED, _format_message(message), passed_count)
    if returned is None or returned is True or returned is np.True_:
        return Verdict(VerdictKind.PASSED, passed_assert_count=passed_count)
    return Verdict(VerdictKind.RETURNED_VALUE, passed_assert_count=passed_count)


class _AssertRewriter(ast.NodeTransformer):
    """Gives each assert a message, and follows it with a call of _COUNTER_NAME."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        node.msg = node.msg or ast.Constant(f"The condition `{ast.unparse(node.test)}` is false.")
        return [node, ast.Expr(ast.Call(ast.Name(_COUNTER_NAME, ast.Load()), [], []))]


@lru_cache(maxsize=100)
def _compile_validator(source: str) -> CodeType:
    tree = ast.fix_missing_locations(_AssertRewriter().visit(ast.parse(source)))
    # With the default for `optimize`, `python -O` would remove the asserts.
    return compile(tree, "<validator>", "exec", POSTPONED_ANNOTATIONS_FLAG, optimize=0)


def _describe_other_type(result: Any, expected: ResultType) -> str:
    """Return a sentence if the type or the shape of `result` is not `expected`, or else ""."""
    actual_phrase = describe_result_type(result).format_phrase()
    if actual_phrase == expected.format_phrase() or expected.name == "NoneType":
        return ""
    return f"The result is {actual_phrase}, not {expected.format_phrase()}."


def _format_message(text: str) -> str:
    return truncate_text(" ".join(text.split()), _MAX_MESSAGE_CHARACTERS)
