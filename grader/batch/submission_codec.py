"""The bytes in which a submission is stored and sent to a worker. Their hash is its id."""

from typing import NamedTuple

import msgspec

from grader.models.submission import Submission


class ReadFailure(NamedTuple):
    """An I/O error while reading a submission. The learner is not at fault, so it is not a 0."""

    message: str


def encode_submission(submission: Submission | ReadFailure) -> bytes:
    """Return `submission` as MessagePack, in which a ReadFailure is just its message."""
    if isinstance(submission, ReadFailure):
        return msgspec.msgpack.encode(submission.message)
    return msgspec.msgpack.encode(submission)


def decode_submission(data: bytes) -> Submission | ReadFailure:
    decoded = msgspec.msgpack.decode(data, type=Submission | str)
    return ReadFailure(decoded) if isinstance(decoded, str) else decoded
