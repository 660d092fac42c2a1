"""The worker's main loop: loads a submission, and then answers the grader's requests."""

import ast
import importlib
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import IO

import msgspec
import numpy.random  # noqa: F401  # NumPy imports it lazily, which every worker would repeat.

from grader.analysis import magics
from grader.models.submission import SourceFile
from grader.models.values import Array
from grader.sandbox.protocol import (
    CallRequest,
    ConfinementErrors,
    ImportEvent,
    LoadOptions,
    LoadRequest,
    PreloadModules,
    Request,
    ScreeningRequest,
    ScriptRequest,
    ValidationRequest,
    receive_message,
    send_message,
)
from grader.sandbox.submodule_preloading import preload_submodules
from grader.sandbox.worker.calls import handle_request
from grader.sandbox.worker.environment import ExecutionEnvironment
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.import_reporting import install_import_reporter
from grader.sandbox.worker.imports import HiddenPackageFinder
from grader.sandbox.worker.loaded_submission import LoadedSubmission
from grader.sandbox.worker.method_references import install_method_proxies
from grader.sandbox.worker.plotting import agg
from grader.sandbox.worker.references import ReferenceProxy, ReferenceServer
from grader.sandbox.worker.validators import run_validator

_LOAD_REQUEST_DECODER = msgspec.msgpack.Decoder(LoadRequest)
# Bytes are a call of a reference.
_REQUEST_DECODER = msgspec.msgpack.Decoder(Request | ScriptRequest | ValidationRequest | bytes)
_WARM_UP_SOURCE = """\
import numpy as np
import matplotlib.pyplot as plt
def f(a):
    return np.linalg.pinv(np.c_[a, a]).mean()
"""


def serve_requests(
    request_pipe: IO[bytes],
    reply_pipe: IO[bytes],
    apply_confinement: Callable[[], ConfinementErrors],
) -> None:
    """Follow the exchange that `sandbox.protocol` describes, until the grader kills this process.

    `apply_confinement` is called after the slow imports, and before any learner code runs.
    """
    send_reply = partial(send_message, reply_pipe)

    def call_reference(request: bytes) -> bytes:
        send_reply(request)
        return msgspec.msgpack.decode(receive_message(request_pipe), type=bytes)

    def report_import_event(event: ImportEvent) -> None:
        send_reply(event)
        receive_message(request_pipe)  # The grader has measured this process.

    load_request = _LOAD_REQUEST_DECODER.decode(receive_message(request_pipe))
    preload_modules(load_request.preload)
    confinement_errors = apply_confinement()
    sys.meta_path.insert(0, HiddenPackageFinder)
    if load_request.imports:
        report_import_event(ImportEvent.STARTUP_FINISHED)
        install_import_reporter(report_import_event)
    send_reply(confinement_errors)  # From here on, time is charged to the learner.

    environment = ExecutionEnvironment(load_request)
    reference_server = ReferenceServer(load_request.references)
    proxies = {
        name: ReferenceProxy(name, call_reference)
        for name in load_request.options.replaced_functions
    }
    replacements = proxies | reference_server.functions
    submission = LoadedSubmission(Execution(load_request, send_reply, environment, replacements))
    for name in proxies.keys() & submission.selected_bindings.keys():
        proxies[name].set_submitted_function(submission.selected_bindings[name].function)
    send_reply([submission.build_load_result()])
    install_method_proxies(submission.execution, proxies)

    while True:
        request = _REQUEST_DECODER.decode(receive_message(request_pipe))
        if isinstance(request, bytes):
            send_reply(reference_server.handle_request(request))
        elif isinstance(request, ValidationRequest):
            send_reply(run_validator(request))
        elif isinstance(request, ScriptRequest):
            from grader.sandbox.worker.scripts import run_script  # Grading never needs it.

            send_reply(run_script(submission, request, send_reply))
        else:
            handle_request(submission, request, send_reply)


def preload_modules(preload: PreloadModules) -> None:
    """Make the imports in `preload`. Repeating them is free."""
    if preload.matplotlib:
        agg.get_agg_recorder()
    if preload.ipython:
        magics.get_magic_transformer()
    for name in preload.modules:
        importlib.import_module(name)
    preload_submodules(preload.submodules)


def warm_up() -> None:
    """Load and call a sample function, so that forked workers inherit warm caches."""
    load_request = LoadRequest(
        sources=[SourceFile("f.py", [_WARM_UP_SOURCE])],
        exercise_by_function={"f": ""},
        history_variables={},
        imports=(),
        preload=PreloadModules(),
        skipped_spans=set(),
        references={},
        options=LoadOptions(),
    )
    ast.unparse(ast.Pass())  # The first call imports its implementation.
    column = Array.from_numpy([[1.0], [2.0]])
    requests: list[Request] = [
        CallRequest("f", [[column]] * 3),
        ScreeningRequest("f", [[column]], line_limits=[99], variants=[[]]),
    ]
    # Loading a submission replaces all of these.
    originals = sys.stdin, sys.stdout, sys.stderr, importlib.import_module
    for _ in range(3):
        environment = ExecutionEnvironment(load_request)
        submission = LoadedSubmission(Execution(load_request, lambda span: None, environment))
        submission.build_load_result()
        for request in requests:
            handle_request(submission, request, msgspec.msgpack.encode)
    sys.stdin, sys.stdout, sys.stderr, importlib.import_module = originals


def disconnect_standard_streams() -> None:
    """Point file descriptors 0, 1 and 2 at the null device, away from any terminal or pipe."""
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null_descriptor, descriptor)
    os.close(null_descriptor)
