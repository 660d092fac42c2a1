"""Any bytes that learner code writes to the reply pipe end in a result, without a hang."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import CORE_FUNCTION_NAMES, build_script
from tests.strategies import CALL_RESULTS, corrupt_content

WRITE_REPLY_TEMPLATE = """\
import os
def mse(*args):
    for fd in range(3, 64):
        try:
            os.write(fd, {reply!r})
        except OSError:
            pass
    os._exit(0)
"""


@settings(max_examples=30)
@given(
    reply=CALL_RESULTS.map(msgspec.msgpack.encode).flatmap(corrupt_content),
    has_size_header=st.booleans(),
    is_sent_while_loading=st.booleans(),
)
def test_any_forged_reply_scores_zero(
    grade_submission, reply, has_size_header, is_sent_while_loading
):
    if has_size_header:
        reply = len(reply).to_bytes(4) + reply
    source = WRITE_REPLY_TEMPLATE.format(reply=reply)
    if is_sent_while_loading:
        source += "mse()\n"
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, mse=source))
    assert result.functions["mse"].score == 0
