// Runs the grading engine, and no learner code. It replies to each message from engine.js, in order.

import {DownloadError, downloadFiles, downloadScript} from "./downloads.js";
import {startInterpreter} from "./interpreter.js";
import {SandboxPool} from "./sandbox_pool.js";

const KEY_PATH = "/tmp/answer.key";
const DOWNLOAD_SHARE = 0.7;  // Of the progress bar.

let handleRequest = null;  // `Service.handle_request`, once it has started.
let lastReply = Promise.resolve();

self.onmessage = ({data}) => {
  lastReply = lastReply.then(async () => postMessage(await buildReply(data)));
};

async function buildReply({runtime, baseUrl, method, parameters}) {
  try {
    if (runtime) {
      handleRequest = await startService(runtime, baseUrl);
      return {};
    }
    return {reply: await handleRequest.callPromising(method, parameters)};
  } catch (error) {
    console.error(error);
    if (error instanceof DownloadError) {
      return {errorMessage: error.message, isFatal: true};
    }
    if (handleRequest && error.name === "PythonError") {
      const cause = error.message.trim().split("\n").at(-1);
      return {errorMessage: `The grader failed, which is not a mistake in your code (${cause}).`};
    }
    return {isFatal: true};
  }
}

async function startService(runtime, baseUrl) {
  const pool = new SandboxPool(await downloadScript(runtime.sandboxWorkerUrl, baseUrl));
  const {key, ...blobs} = await downloadFiles(
    runtime.files, baseUrl, (fraction) => reportProgress(DOWNLOAD_SHARE * fraction, "Downloading Python"),
  );
  reportProgress(DOWNLOAD_SHARE, "Starting Python");
  const [handler] = await Promise.all([loadService(blobs, key, pool), pool.start(blobs)]);
  reportProgress(1, "Python is ready");
  pool.ensureSpare();
  return handler;
}

async function loadService(blobs, key, pool) {
  const pyodide = await startInterpreter(blobs);
  reportProgress((1 + DOWNLOAD_SHARE) / 2, "Starting the grader");
  pyodide.FS.writeFile(KEY_PATH, await key.bytes());
  return pyodide.pyimport("grader.browser.engine_main").start_service(KEY_PATH, pool);
}

function reportProgress(fraction, label) {
  postMessage({progress: {fraction, label}});
}
