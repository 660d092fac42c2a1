// Loads the saved work, and connects the tabs, the toolbar and the keyboard to the views.
//
// A view has a `hash`, a `label`, a `remainingCount`, and the methods `applyScope`, `mountView`,
// `refreshView` and `handleKey`.

const fileEntries = learners.flatMap(learner => learner.entries.map(entry => ({...entry, learnerId: learner.id})));
for (const record of [...assignment.items, ...fileEntries, ...readPageData("copied-data"), ...loadRecords()]) {
  addRecord(record);
}
initializeScope(applyScope);
const views = [...assignment.parts.map(part => new AnswersView(part)), new FlagsView(), new MistakesView()];
let activeView = null;

function applyScope() {
  for (const view of views) {
    view.applyScope();
  }
  showView(activeView);
}

function showView(view) {
  activeView = view;
  const container = getElement("view");
  container.replaceChildren();
  view.mountView(container);
  refreshHeader();
}

function showViewOfLocation() {
  const namedView = views.find(view => new URL(`#${view.hash}`, location.href).hash === location.hash);
  showView(namedView ?? views.find(view => view.remainingCount) ?? views[0]);
}

function refreshHeader() {
  const unexportedCount = listUnexportedRecords().length;
  getElement("export").textContent = unexportedCount ? `Export (${unexportedCount} new)` : "Export";
  getElement("marker").textContent = getMarker() || "Your name";
  getElement("tabs").replaceChildren(...views.map(view => {
    const count = view.remainingCount;
    const badge = count !== null && createElement("span", {className: `badge ${count ? "" : "success"}`}, count ? `${count} left` : "done");
    return createElement("a", {href: `#${view.hash}`, ariaCurrent: view === activeView ? "page" : null}, `${view.label} `, badge);
  }));
}

function refreshPage() {
  activeView.refreshView();
  refreshHeader();
}

function undoAndShow() {
  const step = undoLastStep();
  showStatus(step ? "Undone." : "There is nothing to undo.");
  if (step?.location) {
    const {view, learner} = step.location;
    history.replaceState(null, "", `#${view.hash}`);
    showView(view);
    view.showLearner(learner);
  }
}

function askForMarker() {
  const dialog = getElement("marker-dialog");
  const form = dialog.querySelector("form");
  form.elements.marker.value = getMarker();
  form.onsubmit = () => {
    writeSetting("marker", form.elements.marker.value.trim().replace(/\s+/g, " "));
    refreshHeader();
  };
  // Every entry needs a name.
  dialog.onclose = () => (getMarker() ? getElement("marker").blur() : askForMarker());
  dialog.showModal();
}

// Return the number of a number key, or null. The physical key counts, whatever Shift makes of it.
function getDigit(event) {
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(event.key)?.[0];
  return digit === undefined ? null : Number(digit);
}

// Return whether the element with the focus uses the key of `event` itself.
function isKeyOfControl({target, key}) {
  if (target.closest("dialog")) {
    return false;  // The dialog has just closed, and the browser has not moved the focus yet.
  }
  if (target.matches("textarea, input:not([type=checkbox])")) {
    return true;
  }
  if (target.matches("select")) {
    return key === "Enter" || key.startsWith("Arrow");
  }
  return key === "Enter" && target.matches("a, button, summary");
}

function handleKeyDown(event) {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!getMarker() || document.querySelector("dialog[open]") || event.isComposing) {
    return;
  }
  const leavesField = event.key === "Escape" && event.target.matches("textarea, input[type=number]");
  if (leavesField || (event.key === "Enter" && event.target.id === "search")) {
    event.target.blur();
    return;
  }
  const submitsField = event.key === "Enter" && event.target.matches(hasModifier ? "#comment" : "#points");
  if (submitsField && !event.target.reportValidity()) {
    return;
  }
  // A key that is held down must not mark answers that nobody has read.
  const isRepeatedAction = event.repeat && !event.key.startsWith("Arrow");
  if (isRepeatedAction || (!submitsField && (isKeyOfControl(event) || (hasModifier && !isUndo)))) {
    return;
  }
  if (isUndo || event.key.toLowerCase() === "u") {
    undoAndShow();
  } else if (!activeView.handleKey(event, getDigit(event))) {
    return;
  }
  event.preventDefault();
}

getElement("marker").onclick = askForMarker;
getElement("help").onclick = () => getElement("help-dialog").showModal();
getElement("export").onclick = exportMarks;
getElement("save-copy").onclick = saveCopy;
getElement("show-names").onchange = () => showView(activeView);
changeEvents.addEventListener("change", refreshPage);
addEventListener("keydown", handleKeyDown);
addEventListener("hashchange", showViewOfLocation);
// After a click with the mouse, Enter goes to the next answer and does not repeat the click.
addEventListener("click", event => {
  if (event.detail > 0 && document.activeElement.matches("button:not(dialog *), nav a")) {
    document.activeElement.blur();
  }
});
addEventListener("beforeunload", event => {
  if (listUnexportedRecords().length) {
    event.preventDefault();
  }
});
// Another tab has saved a record. One step there may save thousands, so they are drawn together.
let refreshTimer = null;
addEventListener("storage", event => {
  loadRecords([event.key]).forEach(addRecord);
  clearTimeout(refreshTimer);
  refreshTimer = setTimeout(refreshPage);
});

showViewOfLocation();
if (!getMarker()) {
  askForMarker();
}
