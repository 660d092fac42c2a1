// The engine worker's side of the sandbox workers. grader/browser/sandbox.py calls it.
//
// Starting a worker takes seconds, so each one runs many sessions, one at a time. A session is what
// a process is natively. sandbox_worker.js describes the messages.

import {blockOnPromise} from "./promises.js";

// A worker that is inside one long call of compiled code cannot handle "reset". The timeout is
// counted in ticks, because a busy or suspended engine worker must not use it up.
const RESET_TICK_MILLISECONDS = 100;
const MAX_RESET_TICK_COUNT = 20;

export class SandboxPool {
  #scriptUrl;
  #blobs = null;
  #freeWorkers = new Set();  // Each is ready, or will be after its start or its reset.

  constructor(scriptUrl) {
    this.#scriptUrl = scriptUrl;
    this.#freeWorkers.add(new SandboxWorker(scriptUrl));  // Its script loads during the downloads.
  }

  // Resolve when the first worker is ready.
  async start(blobs) {
    this.#blobs = blobs;
    const [worker] = this.#freeWorkers;
    worker.start(blobs);
    await worker.ready;
  }

  // Start workers until `freeCount` are free: by default, one for the next session and a spare.
  ensureSpare(freeCount = 2) {
    while (this.#freeWorkers.size < freeCount) {
      const worker = new SandboxWorker(this.#scriptUrl);
      worker.start(this.#blobs);
      this.#freeWorkers.add(worker);
    }
  }

  // Return the outcome of waiting for a worker that has begun a session, with the encoded WorkerSetup `setup`.
  acquireWorker(setupId, setup) {
    const promise = this.#takeReadyWorker().then(async (worker) => {
      this.ensureSpare(1);
      await worker.beginSession(setupId, setup);
      return worker;
    });
    return blockOnPromise(promise);
  }

  releaseWorker(worker) {
    this.#freeWorkers.add(worker);
    worker.endSession();
    worker.ready.catch(() => {
      this.#freeWorkers.delete(worker);
      this.ensureSpare();
    });
  }

  async #takeReadyWorker() {
    try {
      return await this.#raceFreeWorkers();
    } catch {
      return await this.#raceFreeWorkers();  // The workers that failed have been replaced.
    }
  }

  async #raceFreeWorkers() {
    this.#freeWorkers = new Set(this.#freeWorkers.values().filter((worker) => !worker.isTerminated));
    this.ensureSpare(1);
    const worker = await Promise.any(this.#freeWorkers.values().map((worker) => worker.ready));
    this.#freeWorkers.delete(worker);
    return worker;
  }
}

class SandboxWorker {
  isTerminated = false;
  #worker;
  #readiness = null;
  #resetTimer = null;
  #setupId = 0;
  #events = [];
  #notifyReceiver = null;

  constructor(scriptUrl) {
    this.#expectReady();
    this.#worker = new Worker(scriptUrl, {type: "module"});
    this.#worker.onmessage = ({data}) => this.#handleMessage(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();  // Otherwise it propagates to the page, as an error of the engine.
      this.#terminate(new Error(event.message));
    };
  }

  // Resolves to this worker when it can begin a session, and rejects if it is terminated first.
  get ready() {
    return this.#readiness.promise;
  }

  start(blobs) {
    this.#worker.postMessage({type: "start", blobs});
  }

  async beginSession(setupId, setup) {
    if (setupId !== this.#setupId) {
      this.#setupId = setupId;
      this.#expectReady();
      this.#worker.postMessage({type: "reset", setup});
      await this.ready;
    }
    this.#events = [];
  }

  endSession() {
    this.#expectReady();
    if (this.isTerminated) {
      this.#readiness.reject(new Error("The sandbox worker has exited."));
      return;
    }
    this.#worker.postMessage({type: "reset"});
    let tickCount = 0;
    this.#resetTimer = setInterval(() => {
      tickCount += 1;
      if (tickCount > MAX_RESET_TICK_COUNT) {
        this.#terminate(new Error("The sandbox worker did not handle a reset."));
      }
    }, RESET_TICK_MILLISECONDS);
  }

  sendBytes(bytes) {
    this.#worker.postMessage({type: "input", bytes}, [bytes.buffer]);
  }

  // Return the outcome of waiting for the session's next event.
  receiveEvent(timeoutSeconds) {
    return blockOnPromise(this.#waitForEvent(timeoutSeconds));
  }

  // If no event comes within `timeoutSeconds`, the session has run for all that time.
  async #waitForEvent(timeoutSeconds) {
    if (this.#events.length === 0) {
      let timer;
      await new Promise((resolve) => {
        this.#notifyReceiver = resolve;
        timer = setTimeout(resolve, 1000 * timeoutSeconds);
      });
      clearTimeout(timer);
    }
    return {bytes: undefined, runSeconds: timeoutSeconds, idleSeconds: 0, exitCause: "", ...this.#events.shift()};
  }

  #expectReady() {
    this.#readiness = Promise.withResolvers();
    this.ready.catch(() => {});  // A spare can fail while nothing awaits it.
  }

  #handleMessage({type, ...event}) {
    if (type === "ready") {
      clearInterval(this.#resetTimer);
      this.#readiness.resolve(this);
    } else if (type === "exit") {
      this.#terminate(new Error(event.exitCause));
    } else {
      this.#addEvent(event);
    }
  }

  #addEvent(event) {
    this.#events.push(event);
    this.#notifyReceiver?.();
  }

  #terminate(error) {
    clearInterval(this.#resetTimer);
    this.#worker.terminate();
    this.isTerminated = true;
    this.#readiness.reject(error);
    this.#addEvent({runSeconds: 0, exitCause: error.message});
  }
}
