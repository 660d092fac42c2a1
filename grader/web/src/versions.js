// The button and the dialog that restore an earlier version of a SavedText.

import {createButton, createElement, openDialog} from "./dom.js";
import {addStorageListener} from "./storage.js";

// Return a button that is hidden until `savedText` has an earlier version. `onRestore` is optional.
export function createVersionsButton(savedText, onRestore) {
  const button = createButton("Versions", () => openVersionsDialog(savedText, onRestore));
  const updateView = () => {
    button.hidden = savedText.earlierVersions.length === 0;
  };
  addStorageListener(updateView);
  updateView();
  return button;
}

function openVersionsDialog(savedText, onRestore) {
  const restoreVersion = version => {
    savedText.replaceText(version.text);
    dialog.close();
    onRestore?.();
  };
  const dialog = openDialog("Earlier versions",
    createElement("p", {}, "Restoring a version keeps your current text in this list."),
    savedText.earlierVersions.map((version, index) => createElement("details", {open: index === 0},
      createElement("summary", {}, `Replaced on ${new Date(version.time).toLocaleString()}`),
      createButton("Restore", () => restoreVersion(version)),
      createElement("pre", {}, version.text))));
}
