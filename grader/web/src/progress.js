// The stored status of every function, and the header that shows it.

import {codeExercises, course, findExercise, getExerciseNumber} from "./course.js";
import {createElement, getElement} from "./dom.js";
import {callPython} from "./python.js";
import {addStorageListener, readValue, writeValue} from "./storage.js";
import {collectFiles, getSavedAnswer, getSavedCode} from "./work.js";

const LABEL_BY_STATE = {complete: "complete", unjudged: "written, but not checked here", started: "in progress", new: "not started"};

let isRechecking = false;

// Return a value that changes whenever a check of `exercise` could give another result.
export function hashInputs(exercise, files) {
  const importedInputs = exercise.imports.map(findExercise).filter(Boolean).map(each => hashInputs(each, files));
  let hash = 0;
  for (const character of [course.buildId, files[exercise.path], ...importedInputs].join("\0")) {
    hash = (Math.imul(hash, 31) + character.codePointAt(0)) | 0;
  }
  return hash;
}

function readProgress(exercise) {
  return readValue(`progress:${exercise.name}`);
}

// Store the statuses and the scores in `results`, which are those of `files`.
export function saveProgress(exercise, files, results) {
  writeValue(`progress:${exercise.name}`, {
    inputs: hashInputs(exercise, files),
    results: results.map(({name, status, score}) => ({name, status, score})),
  });
}

// Return the {status, score} of the function `name` at its last check.
export function getLastResult(exercise, name) {
  return readProgress(exercise)?.results.find(result => result.name === name) ?? {status: "not_started", score: 0};
}

// Check each exercise but `activeExercise` whose stored progress is out of date, as after an import.
export async function recheckOutdatedExercises(activeExercise) {
  if (isRechecking) {
    return;
  }
  isRechecking = true;
  try {
    for (const exercise of codeExercises.filter(each => each !== activeExercise)) {
      const files = collectFiles();
      const progress = readProgress(exercise);
      if ((progress || getSavedCode(exercise).isChanged) && progress?.inputs !== hashInputs(exercise, files)) {
        const {results} = await callPython("check", {files, exercise: exercise.name, shouldSearch: true});
        saveProgress(exercise, files, results);
      }
    }
  } catch {
    // The learner's own check of that exercise will show the error.
  } finally {
    isRechecking = false;
  }
}

// Return a key of LABEL_BY_STATE.
export function getExerciseState(exercise) {
  const statuses = exercise.functions.map(({name}) => getLastResult(exercise, name).status);
  const answeredFlags = exercise.questions.map(({name}) => getSavedAnswer(name).isChanged);
  if (statuses.every(status => ["passed", "unjudged"].includes(status)) && answeredFlags.every(Boolean)) {
    return statuses.includes("unjudged") ? "unjudged" : "complete";
  }
  return getSavedCode(exercise).isChanged || answeredFlags.includes(true) ? "started" : "new";
}

// Fill in the header's links and score, and keep them up to date.
export function initializeProgress() {
  const links = course.exercises.map(exercise => createElement("a", {href: `#${exercise.name}`}));
  getElement("exercises").append(...links);
  const updateView = () => {
    for (const [index, exercise] of course.exercises.entries()) {
      const link = links[index];
      const number = getExerciseNumber(exercise);
      link.className = getExerciseState(exercise);
      link.textContent = number;
      link.title = link.ariaLabel = `${number}. ${exercise.title}: ${LABEL_BY_STATE[link.className]}`;
    }
    showScore();
  };
  addStorageListener(updateView);
  updateView();
}

function showScore() {
  let score = 0;
  let unjudgedPoints = 0;
  for (const exercise of course.exercises.filter(each => each.isGraded)) {
    for (const {name, points} of exercise.functions) {
      const result = getLastResult(exercise, name);
      if (result.status === "unjudged") {
        unjudgedPoints += points;
      } else {
        score += result.score;
      }
    }
  }
  const roundPoints = points => Number(points.toFixed(2));
  const unjudgedText = unjudgedPoints ? ` (${roundPoints(unjudgedPoints)} not checked here)` : "";
  getElement("score").textContent = course.maxScore ? `${roundPoints(score)} / ${course.maxScore}${unjudgedText}` : "";
}
