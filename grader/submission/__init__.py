"""Finds and reads the code in a submission. No code is run, and nothing is extracted to disk.

`loader` is the entry point. It lists files (`files`, `archives`, `ignored_paths`), drops the
kit's own (`kit_files`) and reads the rest (`decoding`, `notebooks`, `writefile`), within
the bounds in `limits`. `normalize` prepares the result for grading.

Stored digests include `Submission.read_errors`, so the text of those messages must not change.
"""
