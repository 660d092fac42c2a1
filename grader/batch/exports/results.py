"""results.json: every learner's record, for the instructor's scripts."""

import json
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from grader.batch.record import LearnerRecord
from grader.models.grade import RESULTS_FORMAT


class ResultsWriter:
    """Streams results.json to `file`, with one record on each line."""

    def __init__(self, file: BinaryIO, seed: int, environment: dict[str, str]) -> None:
        self._file = file
        self._separator = b"\n"
        header = json.dumps({"format": RESULTS_FORMAT, "seed": seed, "environment": environment})
        file.write(f'{header.removesuffix("}")}, "submissions": ['.encode())

    def write_record(self, record: LearnerRecord) -> None:
        """Write `record` with only its highlighted listings. The rest of the code is in code/."""
        functions = {
            name: replace(
                result, listings=[listing for listing in result.listings if listing.highlights]
            )
            for name, result in record.functions.items()
        }
        self._file.write(
            self._separator + msgspec.json.encode(replace(record, functions=functions))
        )
        self._separator = b",\n"

    def write_footer(self) -> None:
        self._file.write(b"\n]}\n")
