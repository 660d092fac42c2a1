"""Loads and calls learner code. The sandbox's worker process starts from `main`.

That process also runs `grader.analysis`, `grader.models` and `grader.sandbox.protocol`.

Some of these modules also run outside the sandbox, unconfined. `grader.authoring` draws the
reference plots with `plotting` and the driver script runner, and `grader debug` loads a learner's
code with `execution` and `loaded_submission`.
"""
