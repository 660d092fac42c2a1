// Runs code, and shows what it printed, drew and raised.

import {createElement, createImages, createNotice, replaceContent} from "./dom.js";
import {callPython, describePending} from "./python.js";
import {collectFiles} from "./work.js";

// Call the service's `method` on the current files, and put the result in `container`.
export async function runAndShowOutput(container, method, parameters) {
  if (container.ariaBusy === "true") {
    return;
  }
  container.ariaBusy = "true";
  container.replaceChildren(createElement("p", {className: "muted"}, describePending("Running"), " An endless loop is stopped by itself."));
  try {
    const {output, error, images} = await callPython(method, {files: collectFiles(), ...parameters});
    replaceContent(container,
      output && createElement("pre", {}, output),
      images.length > 0 && createElement("div", {className: "images"}, createImages(images)),
      error && createElement("pre", {className: "error"}, error),
      !output && !error && !images.length && createElement("p", {className: "muted"}, "It ran, and printed nothing."));
  } catch (error) {
    container.replaceChildren(createNotice("danger", error.message));
  }
  container.ariaBusy = "false";
}
