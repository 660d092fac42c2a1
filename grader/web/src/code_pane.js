// An exercise's editor, with its toolbar and the panel of results, plots and output.

import {getFileName} from "./course.js";
import {createButton, createElement, createNotice, replaceContent, showPane, showToast} from "./dom.js";
import {createFileEditor, scrollToUnderline, selectDefinition, selectUnderline, showUnderlines} from "./editor.js";
import {createNextLink} from "./lesson.js";
import {runAndShowOutput} from "./output.js";
import {PlotView} from "./plots.js";
import {getExerciseState, hashInputs, recheckOutdatedExercises, saveProgress} from "./progress.js";
import {callPython, describePending} from "./python.js";
import {createResultCards, listUnderlines} from "./results.js";
import {addStorageListener} from "./storage.js";
import {createVersionsButton} from "./versions.js";
import {collectFiles, getSavedCode} from "./work.js";

const CHECK_KEYS = "Shift+Enter";

export class CodePane {
  #checkedInputs = null;  // The hash of the files that the shown results are about.
  #isChecking = false;
  #shouldCheckAgain = false;
  #tabs = new Map();  // Each {button, content}, by label.
  #status = createElement("span", {className: "muted check-status", role: "status"});
  #results = createElement("div", {className: "results"}, createElement("p", {className: "muted"},
    `Replace each TODO with your code. Then choose Check, or press ${CHECK_KEYS}.`));
  #output = createElement("div", {className: "output"}, createElement("p", {className: "muted"},
    "Run shows what your file prints, and tries the examples in its docstrings."));

  // `onLocate` takes an underline in any file. `onChecked` is called after each check.
  constructor(exercise, {onLocate, onChecked}) {
    Object.assign(this, {exercise, onLocate, onChecked});
    this.savedCode = getSavedCode(exercise);
    this.editor = createFileEditor({savedText: this.savedCode, label: getFileName(exercise.path), onSubmit: () => this.checkCode()});
    this.plot = new PlotView(exercise.name);
    this.panel = this.#createPanel();
    this.element = createElement("section", {className: "code-pane", ariaLabel: "Your code"},
      this.#createToolbar(), this.#createStubNotice(), this.editor.dom, this.panel);
    this.#showTab("Results");
    addStorageListener(() => this.#updateStatus());
  }

  get hasUncheckedWork() {
    return this.savedCode.isChanged && this.#checkedInputs !== hashInputs(this.exercise, collectFiles());
  }

  editFunction(name) {
    showPane("code");
    selectDefinition(this.editor, name);
  }

  editAt(underline) {
    showPane("code");
    selectUnderline(this.editor, underline);
  }

  // Show the verdicts, and then their faulty lines. A request during a check starts another after it.
  async checkCode() {
    this.#shouldCheckAgain = true;
    if (this.#isChecking) {
      return;
    }
    this.#isChecking = true;
    this.#updateStatus();
    this.#showTab("Results");
    if (this.#checkedInputs === null) {
      this.#results.replaceChildren();  // The instructions have been followed.
    }
    while (this.#shouldCheckAgain) {
      this.#shouldCheckAgain = false;
      try {
        await this.#checkFiles(collectFiles());
      } catch (error) {
        this.#results.replaceChildren(createNotice("danger", error.message));
      }
    }
    this.#isChecking = false;
    this.#updateStatus();
    this.onChecked();
    recheckOutdatedExercises(this.exercise);
  }

  async #checkFiles(files) {
    const parameters = {files, exercise: this.exercise.name};
    let reply = await callPython("check", {...parameters, shouldSearch: false});
    if (reply.results.some(result => result.status === "failed")) {
      this.#showResults(reply, files, {isSearching: true});
      if (this.#shouldCheckAgain) {
        return;
      }
      reply = await callPython("check", {...parameters, shouldSearch: true});
    }
    saveProgress(this.exercise, files, reply.results);
    this.#showResults(reply, files, {isSearching: false});
  }

  #showResults(reply, files, {isSearching}) {
    this.#checkedInputs = hashInputs(this.exercise, files);
    const isComplete = !isSearching && getExerciseState(this.exercise) === "complete"
      && reply.results.every(result => result.status === "passed");
    replaceContent(this.#results,
      isComplete && createNotice("success", "This exercise is complete. ", createNextLink(this.exercise)),
      createResultCards(reply, {isSearching, onLocate: this.onLocate}));
    this.#results.scrollTop = 0;
    // If the learner has typed since, the positions are those of other text.
    const hasPositions = !isSearching && files[this.exercise.path] === this.savedCode.text;
    const underlines = hasPositions ? listUnderlines(reply).filter(({path}) => path === this.exercise.path) : [];
    showUnderlines(this.editor, underlines);
    if (underlines.length) {
      scrollToUnderline(this.editor, underlines[0]);
    }
  }

  #updateStatus() {
    const isOutdated = this.#checkedInputs !== null && this.#checkedInputs !== hashInputs(this.exercise, collectFiles());
    const idleText = isOutdated ? "Edited since this check" : "";
    this.#status.textContent = this.#isChecking ? describePending("Checking") : idleText;
    this.#results.ariaBusy = String(this.#isChecking);
  }

  #runFile() {
    this.#showTab("Output");
    runAndShowOutput(this.#output, "runFile", {exercise: this.exercise.name});
  }

  #resetCode() {
    if (this.savedCode.isChanged) {
      const undoReset = this.savedCode.replaceText(this.exercise.stub);
      showToast("Reset to the starter code.", () => {
        undoReset();
        this.checkCode();
      });
      showUnderlines(this.editor, []);
      this.checkCode();
    } else {
      showToast("This is already the starter code.");
    }
  }

  #showTab(label) {
    for (const [tabLabel, {button, content}] of this.#tabs) {
      button.ariaPressed = String(tabLabel === label);
      content.hidden = tabLabel !== label;
    }
    this.panel.dataset.tab = label;
    if (label === "Plots") {
      this.plot.drawPlots();
    }
  }

  #createToolbar() {
    return createElement("div", {className: "toolbar"},
      createElement("code", {className: "file-name"}, getFileName(this.exercise.path)),
      createVersionsButton(this.savedCode, () => this.checkCode()),
      createButton("Reset", () => this.#resetCode()),
      createButton("Run", () => this.#runFile()),
      createButton("Check", () => this.checkCode(), {className: "primary", title: CHECK_KEYS}));
  }

  #createStubNotice() {
    const notice = createNotice("warning",
      "The starter code has changed since you began. Yours is kept, and Reset gives the new one. ",
      createButton("Dismiss", () => this.savedCode.writeText(this.savedCode.text, this.exercise.stub)));
    const updateView = () => {
      notice.hidden = !this.savedCode.hasOutdatedStart;
    };
    addStorageListener(updateView);
    updateView();
    return notice;
  }

  #createPanel() {
    const contentByLabel = {Results: this.#results, Plots: this.exercise.hasPlots && this.plot.element, Output: this.#output};
    for (const [label, content] of Object.entries(contentByLabel).filter(([, content]) => content)) {
      content.tabIndex = 0;
      this.#tabs.set(label, {button: createButton(label, () => this.#showTab(label)), content});
    }
    const tabs = [...this.#tabs.values()];
    return createElement("div", {className: "panel"},
      createElement("div", {className: "tabs"}, tabs.map(tab => tab.button), this.#status),
      tabs.map(tab => tab.content));
  }
}
