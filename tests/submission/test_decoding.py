"""Decoding the bytes of a script."""

import pytest

from grader.errors import UserError
from grader.submission.decoding import decode_source


@pytest.mark.parametrize(
    ("data", "expected_text"),
    [
        pytest.param(b"\xef\xbb\xbf# \xc3\xa9", "# é", id="UTF-8 with a BOM"),
        pytest.param(b"a\r\nb\rc\n", "a\nb\nc\n", id="line endings"),
        pytest.param(b"# \xe9", "# \ufffd", id="invalid byte"),
        pytest.param(b"# coding: latin-1\n\xe9", "# coding: latin-1\né", id="first line"),
        pytest.param(b"\n# coding=GBK\n\xcc\xdd", "\n# coding=GBK\n梯", id="second line"),
        pytest.param(
            b"\n\n# coding: cp1252\n\xe9", "\n\n# coding: cp1252\n\ufffd", id="third line"
        ),
        pytest.param(b"# coding: punycode\n", "# coding: punycode\n", id="uncommon codec"),
        pytest.param(b"# \0", "# \0", id="one NUL"),
    ],
)
def test_source_is_decoded(data, expected_text):
    assert decode_source("hw.py", data) == expected_text


@pytest.mark.parametrize(
    "data", ["x".encode("utf-16"), ("x = 1\n" * 10).encode("utf-16-le")], ids=["BOM", "no BOM"]
)
def test_utf16_is_rejected(data):
    with pytest.raises(UserError, match="hw.py is not in an encoding that Python reads"):
        decode_source("hw.py", data)
