// Runs learner code, references or validators, in sessions that each start from the same snapshot.
//
//     receives                sends
//     start {blobs}           ready
//     input {bytes}           event {bytes, runSeconds, idleSeconds}, any number of times
//     reset {setup}           ready
//                             exit {exitCause}, at any time, if this worker is no longer usable
//
// grader/browser/worker_main.py is the Python side.

import {removeBrowserAccess, restrictInterpreter} from "./confinement.js";
import {startInterpreter} from "./interpreter.js";
import {blockOnPromise, clearPendingPromises} from "./promises.js";
import {Snapshot} from "./snapshot.js";

const POLL_INTERVAL_MILLISECONDS = 50;

// The pipes and the clock of one run of `serve_session`, which is suspended while it awaits them.
class Session {
  #inputs = [];
  #notifyReader = null;
  #isReady = false;
  #isEnded = false;
  #lastReportTime = performance.now();
  #nextPollTime = Infinity;

  addInput(bytes) {
    this.#inputs.push(bytes);
    this.#notifyReader?.();
    this.#notifyReader = null;
  }

  // After this, no promise of this session settles, so Python never resumes it.
  end() {
    this.#isEnded = true;
  }

  // Return true, once, if Python has run for POLL_INTERVAL_MILLISECONDS since it last resumed.
  takePollRequest() {
    const isDue = performance.now() > this.#nextPollTime;
    if (isDue) {
      this.#nextPollTime = Infinity;
    }
    return isDue;
  }

  async read() {
    if (!this.#isReady) {
      this.#isReady = true;
      postMessage({type: "ready"});
    }
    if (this.#inputs.length === 0) {
      await this.#suspendUntil((resume) => {
        this.#notifyReader = resume;
      });
    }
    return this.#inputs.shift();
  }

  write(bytes) {
    this.#sendEvent({bytes}, [bytes.buffer]);
  }

  // Report the time used, and let this worker handle messages for `idleSeconds`.
  pause(idleSeconds) {
    this.#sendEvent({idleSeconds});
    return this.#suspendUntil((resume) => setTimeout(resume, 1000 * idleSeconds));
  }

  #sendEvent(event, transferred = []) {
    const now = performance.now();
    postMessage({type: "event", runSeconds: (now - this.#lastReportTime) / 1000, ...event}, transferred);
    this.#lastReportTime = now;
  }

  #suspendUntil(subscribe) {
    return new Promise((resolve) => subscribe(() => {
      if (!this.#isEnded) {
        this.#lastReportTime = performance.now();
        this.#nextPollTime = this.#lastReportTime + POLL_INTERVAL_MILLISECONDS;
        resolve();
      }
    }));
  }
}

let python = null;  // The functions of worker_main.py.
let restrictions = null;
let snapshot = null;
let session = new Session();

const handlerByType = {start: startWorker, input: ({bytes}) => session.addInput(bytes), reset: resetWorker};

self.onmessage = async ({data}) => {
  try {
    await handlerByType[data.type](data);
  } catch (error) {
    reportExit(error);
  }
};

async function startWorker({blobs}) {
  // A finalizer would release an object at an address that a later session has reused.
  FinalizationRegistry.prototype.register = () => {};
  const pyodide = await startInterpreter(blobs, {stdout() {}, stderr() {}, stdin: () => null});
  removeBrowserAccess();
  pyodide.registerJsModule("sandbox_host", {
    read: () => blockOnPromise(session.read()),
    write: (bytes) => session.write(bytes),
    pause: (idleSeconds) => blockOnPromise(session.pause(idleSeconds)),
    limitMemory: (byteCount) => restrictions.limitMemory(byteCount),
  });
  const {POLL_SIGNAL, apply_setup, serve_session, warm_up} = pyodide.pyimport("grader.browser.worker_main");
  python = {applySetup: apply_setup, serveSession: serve_session};
  restrictions = restrictInterpreter(pyodide);
  restrictions.allowWrites(() => warm_up());
  // Python reads element 0 between instructions, and raises the signal with that number, if any.
  pyodide.setInterruptBuffer({
    get 0() {
      return session.takePollRequest() ? POLL_SIGNAL : 0;
    },
    set 0(_) {},
  });
  snapshot = new Snapshot(pyodide);
  beginSession();
}

function resetWorker({setup}) {
  session.end();
  session = new Session();
  clearPendingPromises();
  snapshot.restore();
  if (setup) {
    restrictions.allowWrites(() => python.applySetup(setup));
    snapshot.update();
  }
  beginSession();
}

function beginSession() {
  python.serveSession.callPromising().then(reportExit, reportExit);
}

function reportExit(cause) {
  postMessage({type: "exit", exitCause: `${cause?.name}: ${cause?.message ?? cause?.errno}`});
}
