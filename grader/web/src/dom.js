// Builds elements, dialogs and messages. Text is always a text node.

import {createButton, createElement, getElement, replaceContent} from "templates/elements.js";

export * from "templates/elements.js";

const TOAST_MILLISECONDS = 8000;

let toastTimer = null;

// Return the nodes of a message from the grader, in which backticks quote code.
export function formatMessage(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
}

export function createImages(images) {
  return images.map(({svg, altText}) =>
    createElement("img", {src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: altText}));
}

// Show a modal dialog, which is removed when it closes, and return it.
export function openDialog(title, ...children) {
  const dialog = createElement("dialog", {ariaLabel: title, closedBy: "any", onclose: () => dialog.remove()},
    createElement("div", {className: "toolbar"}, createElement("h2", {}, title), createButton("Close", () => dialog.close())),
    ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// Show `message` for a few seconds, with an Undo button if `undo` is given.
export function showToast(message, undo) {
  const toast = getElement("toast");
  const undoAndHide = () => {
    undo();
    toast.replaceChildren();
  };
  replaceContent(toast, message, undo && createButton("Undo", undoAndHide));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MILLISECONDS);
}

// Choose "lesson" or "code". A narrow screen shows only that pane.
export function showPane(name) {
  document.body.dataset.pane = name;
  for (const button of getElement("panes").children) {
    button.ariaPressed = String(button.dataset.pane === name);
  }
}
