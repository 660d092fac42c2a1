// Starts the engine, shows its progress, and offers a retry if it fails.

import {course} from "./course.js";
import {createButton, createElement, createNotice, getElement} from "./dom.js";
import {Engine, isBrowserSupported} from "./engine.js";
import {enableOffline} from "./offline.js";

const UNSUPPORTED_MESSAGE = "This browser cannot run Python. Use Chrome or Edge 137, Firefox 153 or "
  + "Safari 27, or a later version. Here you can still read, write and download your work.";

let engine = null;
let readiness = Promise.withResolvers();  // It stays pending through a failure, until a retry succeeds.
let isReady = false;

export async function startPython() {
  const status = getElement("python-status");
  if (!isBrowserSupported()) {
    status.replaceChildren(createNotice("warning", UNSUPPORTED_MESSAGE));
    return;
  }
  const progressBar = createElement("progress", {max: 1, value: 0, ariaLabel: "Loading Python"});
  const label = createElement("span", {className: "muted"}, "Loading Python");
  status.replaceChildren(createElement("div", {className: "loading"}, label, progressBar));
  engine?.close();
  engine = new Engine(course.runtime);
  engine.addEventListener("progress", ({detail}) => {
    progressBar.value = detail.fraction;
    label.textContent = detail.label;
  });
  try {
    await engine.ready;
  } catch (error) {
    const notice = createNotice("danger", `Python did not load. ${error.message} `, createButton("Retry", startPython));
    notice.role = "alert";
    status.replaceChildren(notice);
    return;
  }
  status.replaceChildren();
  isReady = true;
  readiness.resolve();
  enableOffline();
}

// Return the reply of grader/browser/service.py, once Python has loaded.
export async function callPython(method, parameters) {
  if (!isBrowserSupported()) {
    throw new Error(UNSUPPORTED_MESSAGE);
  }
  await readiness.promise;
  try {
    return await engine.call(method, parameters);
  } catch (error) {
    if (error.isFatal && isReady) {
      isReady = false;
      readiness = Promise.withResolvers();
      startPython();
    }
    throw error;
  }
}

// Return what to show while `activity`, such as "Checking", is pending.
export function describePending(activity) {
  return isReady ? `${activity}…` : "Waiting for Python to load…";
}
