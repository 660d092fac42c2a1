// Downloads the learner's work as one zip archive, and loads such a file.

import {strToU8, zipSync} from "fflate";
import {codeExercises, course, questions} from "./course.js";
import {createElement, openDialog, showToast} from "./dom.js";
import {callPython} from "./python.js";
import {collectFiles, collectRemovedFiles, getSavedAnswer, getSavedCode} from "./work.js";

const ARCHIVE_NAME = "my-work.zip";
const ANSWERS_PATH = "exercises/answers.md";
const REMOVED_DIRECTORY = ".removed";  // It is hidden, so it is not graded.
const MAX_FILE_MB = 20;

// This needs no Python, so the work can be saved even if Python does not load.
export function downloadWork() {
  const textByPath = collectFiles();
  if (questions.length) {
    const parts = course.answersTemplate.map(part => (part.name ? getSavedAnswer(part.name).text.trim() : part));
    textByPath[ANSWERS_PATH] = parts.join("");
  }
  for (const [path, text] of Object.entries(collectRemovedFiles())) {
    textByPath[`${REMOVED_DIRECTORY}/${path}`] = text;
  }
  const entries = Object.entries(textByPath).map(([path, text]) => [path, strToU8(text)]);
  const archive = new Blob([zipSync(Object.fromEntries(entries))], {type: "application/zip"});
  createElement("a", {href: URL.createObjectURL(archive), download: ARCHIVE_NAME}).click();
}

// Replace the saved work with what `file` has. `onChange` is called then, and again after an undo.
export async function loadWork(file, onChange) {
  showToast(`Loading ${file.name}…`);
  try {
    if (file.size > MAX_FILE_MB * 2 ** 20) {
      throw new Error(`${file.name} is over the limit of ${MAX_FILE_MB} MB.`);
    }
    const base64 = new Uint8Array(await file.arrayBuffer()).toBase64();
    applyLoadedWork(await callPython("loadFile", {name: file.name, base64}), onChange);
  } catch (error) {
    showToast("Your work is unchanged.");
    openDialog("The file was not loaded", createElement("p", {}, error.message));
  }
}

// An exercise or an answer that the file has not started keeps what is saved here.
function applyLoadedWork({files, answers, notes}, onChange) {
  const changes = [
    ...codeExercises.map(exercise => [getSavedCode(exercise), files[exercise.path]]),
    ...questions.map(({name}) => [getSavedAnswer(name), answers[name]]),
  ].filter(([savedText, text]) => ![undefined, savedText.initialText, savedText.text].includes(text));
  const undoFunctions = changes.map(([savedText, text]) => savedText.replaceText(text));
  if (changes.length) {
    const undoAll = () => {
      undoFunctions.forEach(undo => undo());
      onChange();
    };
    onChange();
    showToast("Loaded your work.", undoAll);
  } else {
    showToast("That file has no work that differs from yours.");
  }
  if (notes.length) {
    openDialog("About that file", notes.map(note => createElement("p", {}, note)));
  }
}
