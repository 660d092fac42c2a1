// Lets Python block on a promise. grader/browser/promises.py is the other half.
//
// Pyodide's `run_sync` would pass each promise through asyncio, which is slow, and whose callbacks
// could run after a snapshot is restored. Its asynchronous `poll` suspends Python with no callback.

const pendingPromises = [];  // A stack, because a signal handler may block just before its caller does.

export function enableBlocking(pyodide) {
  pyodide._module.SOCKFS.pollAsync = () => pendingPromises.pop() ?? null;
}

// Make Python's next `poll` wait for `promise`. Return the object that will hold its outcome.
export function blockOnPromise(promise) {
  const outcome = {value: undefined, error: ""};
  const settled = promise.then(
    (value) => Object.assign(outcome, {value}),
    (error) => Object.assign(outcome, {error: String(error)}),
  );
  pendingPromises.push(settled.then(() => 0));  // The number of file descriptors that are ready.
  return outcome;
}

// Forget the promises of Python code that has been discarded.
export function clearPendingPromises() {
  pendingPromises.length = 0;
}
