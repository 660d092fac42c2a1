// The entry point: one screen for each exercise, chosen by the address, and the header's menu.

import "./site.css";
import {CodePane} from "./code_pane.js";
import {course, findExercise} from "./course.js";
import {createElement, getElement, openDialog, showPane, showToast} from "./dom.js";
import {Lesson} from "./lesson.js";
import {initializeProgress, recheckOutdatedExercises} from "./progress.js";
import {startPython} from "./python.js";
import {readValue, writeValue} from "./storage.js";
import {downloadWork, loadWork} from "./work_file.js";

const LAST_EXERCISE_KEY = "last-exercise";

const screenByExercise = new Map();  // Each is built when it is first opened.
let activeExercise = null;

function createScreen(exercise) {
  const lesson = new Lesson(exercise, name => codePane.editFunction(name));
  const codePane = exercise.stub === null
    ? null
    : new CodePane(exercise, {onLocate: goToUnderline, onChecked: () => lesson.redrawPlots()});
  const element = createElement("div", {className: "screen"}, lesson.element, codePane?.element);
  getElement("screens").append(element);
  return {element, codePane};
}

function showExercise(exercise) {
  if (exercise === activeExercise) {
    return;
  }
  activeExercise = exercise;
  if (!screenByExercise.has(exercise)) {
    screenByExercise.set(exercise, createScreen(exercise));
  }
  for (const [screenExercise, {element}] of screenByExercise) {
    element.hidden = screenExercise !== exercise;
  }
  for (const [index, link] of [...getElement("exercises").children].entries()) {
    link.ariaCurrent = course.exercises[index] === exercise ? "page" : null;
  }
  getElement("exercises").querySelector("[aria-current]").scrollIntoView({block: "nearest", inline: "nearest"});
  getElement("panes").hidden = exercise.stub === null;
  document.title = `${exercise.title} · ${course.title}`;
  showPane("lesson");
  if (readValue(LAST_EXERCISE_KEY) !== exercise.name) {
    writeValue(LAST_EXERCISE_KEY, exercise.name);
  }
  checkUncheckedWork();
}

function showExerciseOfAddress() {
  const exercise = findExercise(decodeURIComponent(location.hash.slice(1)));
  showExercise(exercise ?? activeExercise ?? findExercise(readValue(LAST_EXERCISE_KEY)) ?? course.exercises[0]);
  if (!location.hash) {
    history.replaceState(null, "", `#${activeExercise.name}`);
  }
}

function checkUncheckedWork() {
  const {codePane} = screenByExercise.get(activeExercise);
  if (codePane?.hasUncheckedWork) {
    codePane.checkCode();
  } else {
    recheckOutdatedExercises(activeExercise);
  }
}

function goToUnderline(underline) {
  const exercise = course.exercises.find(each => each.path === underline.path);
  location.hash = exercise.name;
  showExercise(exercise);
  screenByExercise.get(exercise).codePane.editAt(underline);
}

function openGlossary() {
  openDialog("Glossary", createElement("div", {className: "prose glossary", innerHTML: course.glossaryHtml}));
}

function initializeMenu() {
  const fileInput = getElement("load-input");
  getElement("menu").onclick = () => getElement("menu").hidePopover();
  getElement("download").onclick = downloadWork;
  getElement("load").onclick = () => fileInput.click();
  getElement("open-glossary").onclick = openGlossary;
  getElement("open-glossary").hidden = !course.glossaryHtml;
  fileInput.onchange = async () => {
    const [file] = fileInput.files;
    if (file) {
      await loadWork(file, checkUncheckedWork);
    }
    fileInput.value = "";  // So that the same file can be chosen again.
  };
}

addEventListener("hashchange", showExerciseOfAddress);
addEventListener("click", event => {
  if (event.target.closest("a[href='#glossary']")) {
    event.preventDefault();
    openGlossary();
  }
});
addEventListener("keydown", event => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    showToast("Your work is saved as you type.");
  }
});
for (const button of getElement("panes").children) {
  button.onclick = () => showPane(button.dataset.pane);
}

getElement("fallback").remove();
initializeMenu();
initializeProgress();
showExerciseOfAddress();
startPython();
