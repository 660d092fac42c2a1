"""Reads the memory of a worker that a test has started. It requires Linux."""

import ctypes
import os
from pathlib import Path


def read_process_memory(pid):
    """Return the contents of all writable mappings of the process `pid`, concatenated."""
    regions = []
    with (
        Path(f"/proc/{pid}/maps").open() as mappings,
        Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory,
    ):
        for address_range, permissions, *_ in map(str.split, mappings):
            start, end = (int(address, 16) for address in address_range.split("-"))
            if permissions.startswith("rw"):
                regions.append(os.pread(memory.fileno(), end - start, ctypes.c_long(start).value))
    return b"".join(regions)
