"""Runs the engine in a browser, on Pyodide. `grader/web/` has the page and the JavaScript.

The engine's Web Worker runs:
    engine_main   Its entry point.
    service       Answers the page's requests. It works with any Sandbox.
    limitations   Finds the results that the browser cannot judge.
    sandbox       The back end, whose workers are sessions of other Web Workers.

Each of those other Web Workers runs `worker_main`, and through it `grader.sandbox.worker`.
"""
