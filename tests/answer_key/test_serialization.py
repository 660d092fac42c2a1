"""Key files round-trip, and damaged or newer ones are rejected."""

import msgspec
import pytest
from msgspec.structs import replace

from grader.answer_key.serialization import encode_key, read_key, write_key
from grader.errors import UserError
from grader.models.answer_key import KEY_FORMAT


@pytest.fixture
def small_key(answer_key):
    return replace(answer_key, title="Lab 3", functions=answer_key.functions[:1], final_checks=[])


def test_written_key_is_read_back_unchanged(small_key, tmp_path):
    write_key(tmp_path / "answer.key", small_key)
    assert read_key(tmp_path / "answer.key") == small_key


@pytest.mark.parametrize(
    "corrupt_data",
    [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"Lab 3", b"Lab 4")],
    ids=["empty", "truncated", "one byte changed"],
)
def test_damaged_file_is_rejected(corrupt_data, small_key, tmp_path):
    path = tmp_path / "answer.key"
    path.write_bytes(corrupt_data(encode_key(small_key)))
    with pytest.raises(UserError, match="is damaged"):
        read_key(path)


def test_newer_format_asks_for_an_upgrade(small_key, tmp_path):
    envelope = msgspec.msgpack.decode(encode_key(small_key)) | {"format": KEY_FORMAT + 1}
    path = tmp_path / "answer.key"
    path.write_bytes(msgspec.msgpack.encode(envelope))
    with pytest.raises(UserError, match="newer version"):
        read_key(path)
