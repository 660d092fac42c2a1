// Restores and saves the "Hide all names" checkbox of report.html.
// This runs before any name is parsed, so a reload never shows one, even for a moment.
const hideNamesCheckbox = document.querySelector("#anonymous");
const storageKey = `hide-names:${location.pathname}`;
try {
  hideNamesCheckbox.checked = localStorage.getItem(storageKey) === "true";
} catch {
  hideNamesCheckbox.checked = Boolean(history.state?.hideNames); // The browser denies storage.
}
hideNamesCheckbox.onchange = () => {
  history.replaceState({...history.state, hideNames: hideNamesCheckbox.checked}, "");
  try {
    localStorage.setItem(storageKey, hideNamesCheckbox.checked);
  } catch {} // The history entry has it.
};
