// The results of a check: for each function its verdict, evidence, hints and solution.

import {course, getFileName} from "./course.js";
import {createButton, createElement, createNotice, formatMessage, openDialog} from "./dom.js";
import {callPython} from "./python.js";
import {readValue, writeValue} from "./storage.js";
import {collectFiles} from "./work.js";

const BADGE_BY_STATUS = {
  passed: {label: "✓ correct", kind: "success"},
  failed: {label: "✗ incorrect", kind: "danger"},
  blocked: {label: "blocked", kind: "warning"},
  unjudged: {label: "not checked here", kind: "warning"},
  not_started: {label: "not written", kind: ""},
};
// What the learner should read first.
const STATUS_ORDER = ["failed", "blocked", "unjudged", "passed", "not_started"];

export function createStatusBadge(status) {
  const {label, kind} = BADGE_BY_STATUS[status];
  return createElement("span", {className: `badge ${kind}`}, label);
}

function sortResults(results) {
  // A misspelled function is "not_started", and has an underline.
  const getRank = result => (result.underlines.length ? 0 : STATUS_ORDER.indexOf(result.status));
  return results.toSorted((left, right) => getRank(left) - getRank(right));
}

// Return every underline of `reply`, each with its message, the most important first.
export function listUnderlines(reply) {
  const resultUnderlines = sortResults(reply.results).flatMap(result =>
    result.underlines.map(underline => ({...underline, message: result.sentences[0].replaceAll("`", "")})));
  return [...reply.syntaxErrors, ...resultUnderlines];
}

// Return the elements for `reply`. `onLocate` takes an underline.
export function createResultCards(reply, {isSearching, onLocate}) {
  // A final check has nothing to say until the functions that it calls are correct.
  const shownResults = reply.results.filter(result => !(result.isFinalCheck && result.status === "blocked"));
  return [
    ...reply.notes.map(note => createNotice("warning", formatMessage(note))),
    ...sortResults(shownResults).map(result => createResultCard(result, isSearching, onLocate)),
  ];
}

function createResultCard(result, isSearching, onLocate) {
  const [verdict, ...sentences] = result.sentences;
  const isPending = isSearching && result.status === "failed";
  const underlineByLine = new Map(result.underlines.map(underline => [`${underline.path}:${underline.line}`, underline]));
  const locationButtons = [...underlineByLine.values()].map(underline =>
    createButton(`${getFileName(underline.path)}, line ${underline.line}`, () => onLocate(underline), {className: "link"}));
  const card = createElement("section", {className: `result ${BADGE_BY_STATUS[result.status].kind}`},
    createElement("p", {},
      createStatusBadge(result.status), " ", createElement("b", {}, formatMessage(verdict)),
      !isPending && createElement("span", {className: "muted"}, formatMessage(` ${sentences.join(" ")}`))),
    isPending && createElement("p", {className: "muted"}, "Looking for the faulty line…"),
    !isPending && locationButtons.length > 0 && createElement("p", {className: "toolbar muted"}, locationButtons, result.caption),
    result.evidence.length > 0 && createElement("pre", {}, result.evidence.join("\n")),
    result.output && [createElement("p", {className: "muted"}, "It printed:"), createElement("pre", {}, result.output)],
    !isPending && result.points.length > 0 && createElement("p", {className: "muted"}, result.points.join(" ")),
    !isPending && createHelp(result));
  card.dataset.name = result.name;
  card.dataset.status = result.status;
  return card;
}

// Return the hints that are revealed so far, and the buttons for more.
function createHelp(result) {
  const hints = ["passed", "unjudged"].includes(result.status) ? [] : result.hints;
  const storageKey = `hints:${result.name}`;
  const stored = readValue(storageKey);
  let revealedCount = stored && stored.firstHint === hints[0] ? stored.count : 0;
  const list = createElement("ol", {className: "hints", ariaLive: "polite"}, hints.slice(0, revealedCount).map(createHint));
  const hintButton = createButton("", () => {
    list.append(createHint(hints[revealedCount]));
    revealedCount += 1;
    writeValue(storageKey, {firstHint: hints[0], count: revealedCount});
    updateHintButton();
    hintButton.scrollIntoView({block: "nearest"});
  });
  const updateHintButton = () => {
    hintButton.textContent = revealedCount < hints.length ? `Next hint (${revealedCount + 1} of ${hints.length})` : "No more hints";
    hintButton.disabled = revealedCount >= hints.length;
  };
  updateHintButton();
  const hasSolution = course.hasSolutions && !result.isFinalCheck;
  return [list, createElement("p", {className: "toolbar"},
    hints.length > 0 && hintButton,
    hasSolution && createButton("Show the solution", () => openSolution(result), {className: "link"}))];
}

function createHint(hint) {
  return createElement("li", {}, hint.includes("\n") ? createElement("pre", {}, hint) : formatMessage(hint));
}

function openSolution(result) {
  const content = createElement("div");
  const revealSolution = async () => {
    try {
      const {source, explanation} = await callPython("solution", {files: collectFiles(), name: result.name});
      content.replaceChildren(createElement("pre", {}, source), createElement("p", {}, formatMessage(explanation)));
    } catch (error) {
      content.replaceChildren(createNotice("danger", error.message));
    }
  };
  openDialog(`The solution of ${result.name}`, content);
  if (result.status === "passed") {
    revealSolution();
  } else {
    content.append(
      createElement("p", {}, `Your ${result.name} is not correct yet. You will learn more if you find the fix yourself.`),
      createButton("Show it anyway", revealSolution));
  }
}
