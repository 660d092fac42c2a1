// JSON values in localStorage, which every tab of this site shares. Each value has a key of its own,
// so two tabs never overwrite each other's exercises.

import {getElement} from "./dom.js";

// Sites at other paths of this host have their own values, and a rebuilt site keeps its own.
const KEY_PREFIX = `course:${new URL(".", location.href).pathname}:`;

const unsavedValueByKey = new Map();  // What the browser refused to store.
const listeners = new Set();

export function readValue(key) {
  if (unsavedValueByKey.has(key)) {
    return unsavedValueByKey.get(key);
  }
  try {
    return JSON.parse(localStorage.getItem(KEY_PREFIX + key));
  } catch {
    return null;
  }
}

// Store `value`, or remove `key` if it is null.
export function writeValue(key, value) {
  try {
    if (value === null) {
      localStorage.removeItem(KEY_PREFIX + key);
    } else {
      localStorage.setItem(KEY_PREFIX + key, JSON.stringify(value));
    }
    unsavedValueByKey.delete(key);
  } catch {
    unsavedValueByKey.set(key, value);
  }
  getElement("storage-error").hidden = unsavedValueByKey.size === 0;
  notifyListeners();
}

export function listKeys() {
  let storedKeys = [];
  try {
    storedKeys = Object.keys(localStorage).filter(key => key.startsWith(KEY_PREFIX));
  } catch {}  // The browser denies storage, so every value is unsaved.
  return [...new Set([...storedKeys.map(key => key.slice(KEY_PREFIX.length)), ...unsavedValueByKey.keys()])];
}

// Call `listener` after any value may have changed, in this tab or another.
export function addStorageListener(listener) {
  listeners.add(listener);
}

// Wait for the end of the current task, because an editor cannot be changed while it reports a change.
function notifyListeners() {
  for (const listener of listeners) {
    queueMicrotask(listener);
  }
}

// A tab that was suspended may have missed storage events.
for (const type of ["storage", "focus", "pageshow"]) {
  addEventListener(type, notifyListeners);
}
addEventListener("beforeunload", event => {
  if (unsavedValueByKey.size) {
    event.preventDefault();
  }
});
