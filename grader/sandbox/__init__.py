"""Runs learner code in a separate, restricted process, which replies with plain data.

The grader process runs:
    client             Loads a submission and calls its functions.
    time_budget        Computes each timeout from what is left of the submission's total.
    sandbox            `Sandbox`: owns a back end and the current workers.
    backend            The interface of a back end. `grader.browser` has the one for Web Workers.
    process_backend    The native back end, and the watchdog thread that polls its workers.
    worker_process     The pipes to one process, and its CPU, idle, memory and thread limits.
    launcher           Starts the fork server on Linux, and each worker elsewhere.
    confinement_probe  The self-test: has a worker try forbidden and allowed operations.
    preflight          Decides from the self-test whether and how to run learner code.

The fork server (Linux only) runs:
    fork_server        Its entry point. Imports NumPy and worker/ once, then forks each worker.
    linux              Prepares the restrictions with `allowlist`, `landlock`, `seccomp` and `libc`.

A worker runs:
    linux              Applies the prepared restrictions, if the worker was forked.
    spawned_worker     Its entry point, if it was not forked.
    macos              Applies a Seatbelt profile built from `allowlist`. Windows is not confined.
    worker/            Executes the submission, or the reference solutions, but never both.
                       Its `definition_resolver` selects among a function's definitions.

`protocol` defines the messages between the grader and a worker, and `launch_protocol` what the
launcher sends to the processes that it starts.
"""
