"""Tells the grader when a library's module is being imported, so that it pauses the timeout."""

import importlib
import sys
import threading
from collections.abc import Callable
from typing import Any

from grader.sandbox.protocol import ImportEvent


def install_import_reporter(report_event: Callable[[ImportEvent], None]) -> None:
    """Call `report_event` around the first import of each module, in the main thread.

    That includes the imports that a library makes inside its functions. A submission's own files
    are not included, because `worker.imports` loads them without importlib.
    """
    # Every import passes through this function. No public hook sees the end of an import.
    bootstrap = vars(importlib)["_bootstrap"]
    find_and_load = bootstrap._find_and_load
    main_thread_id = threading.get_ident()
    reported_names: set[str] = set()
    is_importing = False

    def import_and_report(name: str, *args: Any) -> Any:
        nonlocal is_importing
        is_repeated = name in sys.modules or name in reported_names
        if is_repeated or is_importing or threading.get_ident() != main_thread_id:
            return find_and_load(name, *args)
        reported_names.add(name)
        report_event(ImportEvent.IMPORT_STARTED)
        is_importing = True
        try:
            return find_and_load(name, *args)
        finally:
            is_importing = False
            report_event(ImportEvent.IMPORT_FINISHED)

    bootstrap._find_and_load = import_and_report
