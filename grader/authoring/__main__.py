"""The key builder process: reads a BuildRequest from stdin, and writes a BuildResult to stdout.

Both are MessagePack. After an error in the course's files, stdout has the message for the author,
and the exit code is COURSE_ERROR_EXIT_CODE.
"""

import gc
import sys
from pathlib import Path

import msgspec

from grader.answer_key.builder_process import COURSE_ERROR_EXIT_CODE
from grader.authoring.builder import build_answer_key
from grader.authoring.errors import course_warnings, describe_course_error
from grader.course import Course
from grader.models.answer_key import BuildRequest, BuildResult


def main() -> None:
    gc.disable()  # This process is short-lived, and allocates many small objects.
    request = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=BuildRequest)
    output = sys.stdout.buffer
    sys.stdout = sys.stderr  # A print() in the course's files must not corrupt the output.
    course = Course(Path(request.course_directory) if request.course_directory else None)
    try:
        key = build_answer_key(course, request)
        output.write(msgspec.msgpack.encode(BuildResult(key, course_warnings)))
    except (Exception, SystemExit) as error:
        message = describe_course_error(error, course)
        if message is None:
            raise
        output.write(message.encode(errors="replace"))
        sys.exit(COURSE_ERROR_EXIT_CODE)


if __name__ == "__main__":
    main()
