"""Blocks Python on a JavaScript promise, while its Web Worker goes on handling messages."""

import select
from typing import Any

from grader.errors import InternalError

_empty_poll = select.poll()


def wait_for_promise(outcome: Any) -> Any:
    """Return the value of the promise for which `web/src/promises.js` has just made `outcome`."""
    _empty_poll.poll()
    if outcome.error:
        raise InternalError(outcome.error)
    return outcome.value
