"""Makes code that uses random numbers give the same result on every run."""

import random
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
import numpy as np

from grader.models.values import Argument

_SEED_BITS = 128
_seed_generator = random.Random.seed
# Takes the place of the operating system's entropy, for generators that are given no seed.
_entropy = random.Random()


def seed_random_state(seed: int) -> None:
    """Seed the global generators, and each one that is later created or seeded without a seed."""
    _seed_generator(_entropy, seed)
    for owner, name, replacement in _list_replacements():
        setattr(owner, name, replacement)
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def override_random_state(seed: int) -> Iterator[None]:
    """Apply `seed_random_state` within a block, for a process that is not a worker."""
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in _list_replacements()]
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    seed_random_state(seed)
    try:
        yield
    finally:
        for owner, name, original in originals:
            setattr(owner, name, original)
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def compute_call_seed(args: list[Argument]) -> int:
    """Return a seed that depends only on `args`, so that a repeated call has the same result."""
    return zlib.crc32(msgspec.msgpack.encode(args))


def _list_replacements() -> list[tuple[Any, str, Any]]:
    """Return the owner, the name and the replacement of each function that reads entropy."""
    return [
        (np.random.bit_generator, "randbits", _entropy.getrandbits),
        (random.Random, "seed", _seed_with_fixed_entropy),
        (random, "seed", _seed_with_fixed_entropy.__get__(vars(random)["_inst"])),
    ]


def _seed_with_fixed_entropy(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """Replace `random.Random.seed`, whose parameter names this keeps."""
    _seed_generator(generator, _entropy.getrandbits(_SEED_BITS) if a is None else a, version)
