// The page's interface to the grading engine, which runs in engine_worker.js.

const CRASH_MESSAGE = "Python stopped unexpectedly. Your work is not affected. Try again.";

// Python blocks on a reply from another worker, which needs JavaScript Promise Integration.
export function isBrowserSupported() {
  return typeof WebAssembly === "object" && "Suspending" in WebAssembly;
}

// Dispatches "progress" events with `detail: {fraction, label}` until `ready` settles.
export class Engine extends EventTarget {
  #worker;
  #pendingReplies = [];  // In the order of the requests, in which the worker also replies.
  #fatalError = null;

  // `runtime` has the URLs of the workers and of their files, relative to the page.
  constructor(runtime) {
    super();
    this.#worker = new Worker(runtime.engineWorkerUrl, {type: "module"});
    this.#worker.onmessage = ({data}) => this.#handleMessage(data);
    // An event without a message means that the script could not be fetched.
    this.#worker.onerror = (event) => this.#fail(
      event.message ? CRASH_MESSAGE : "A download failed. Check your connection.",
    );
    this.ready = this.#sendRequest({runtime, baseUrl: document.baseURI});
  }

  // Return the reply of `Service.handle_request`. An error has `isFatal` if no later call can work.
  async call(method, parameters) {
    const reply = JSON.parse(await this.#sendRequest({method, parameters: JSON.stringify(parameters)}));
    if (reply.userError) {
      throw new Error(reply.userError);
    }
    return reply;
  }

  close() {
    this.#fail("Python was stopped.");
  }

  #sendRequest(request) {
    if (this.#fatalError) {
      return Promise.reject(this.#fatalError);
    }
    const pendingReply = Promise.withResolvers();
    this.#pendingReplies.push(pendingReply);
    this.#worker.postMessage(request);
    return pendingReply.promise;
  }

  #handleMessage({progress, reply, errorMessage, isFatal}) {
    if (progress) {
      this.dispatchEvent(new CustomEvent("progress", {detail: progress}));
    } else if (isFatal) {
      this.#fail(errorMessage ?? CRASH_MESSAGE);
    } else if (errorMessage) {
      this.#pendingReplies.shift()?.reject(new Error(errorMessage));
    } else {
      this.#pendingReplies.shift()?.resolve(reply);
    }
  }

  #fail(message) {
    this.#worker.terminate();  // That terminates its sandbox workers too.
    this.#fatalError ??= Object.assign(new Error(message), {isFatal: true});
    for (const {reject} of this.#pendingReplies.splice(0)) {
      reject(this.#fatalError);
    }
  }
}
