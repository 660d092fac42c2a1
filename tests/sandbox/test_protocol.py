"""The framing of messages between the grader and a worker."""

import io

import msgspec
import pytest

from grader.sandbox.protocol import MessageTooLargeError, receive_message, send_message


def encode_frame(message):
    pipe = io.BytesIO()
    send_message(pipe, message)
    return pipe.getvalue()


def test_messages_are_received_one_at_a_time():
    pipe = io.BytesIO(encode_frame([1]) + encode_frame("two"))
    assert msgspec.msgpack.decode(receive_message(pipe)) == [1]
    assert msgspec.msgpack.decode(receive_message(pipe)) == "two"


@pytest.mark.parametrize("byte_count", [0, 2, 5])
def test_truncated_message_raises_eof_error(byte_count):
    with pytest.raises(EOFError):
        receive_message(io.BytesIO(encode_frame("message")[:byte_count]))


def test_message_over_max_bytes_is_refused():
    with pytest.raises(MessageTooLargeError):
        receive_message(io.BytesIO(encode_frame("message")), max_bytes=3)
