"""The entry point of the engine's Web Worker, which `web/src/engine_worker.js` calls."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.answer_key.serialization import read_key
from grader.browser.sandbox import WebWorkerBackend
from grader.browser.service import Service
from grader.sandbox.sandbox import Sandbox


def start_service(key_path: str, pool: Any) -> Callable[[str, str], str]:
    """Return the request handler of a Service whose workers come from the SandboxPool `pool`."""
    key = read_key(Path(key_path))
    service = Service(key, Sandbox(key.limits, WebWorkerBackend(key.limits, pool)))
    gc.freeze()  # Later collections then skip the modules and the key.
    return service.handle_request
