// An exercise's lesson: text, examples that run, plots, tasks and written questions.

import {course, getExerciseNumber, getFileName} from "./course.js";
import {createButton, createElement} from "./dom.js";
import {createEditor} from "./editor.js";
import {runAndShowOutput} from "./output.js";
import {PlotView} from "./plots.js";
import {getLastResult} from "./progress.js";
import {createStatusBadge} from "./results.js";
import {addStorageListener} from "./storage.js";
import {createVersionsButton} from "./versions.js";
import {getSavedAnswer} from "./work.js";

export class Lesson {
  #exampleEditors = [];
  #drawnPlots = new Set();

  // `onWrite` takes the name of the function that the learner wants to edit.
  constructor(exercise, onWrite) {
    this.exercise = exercise;
    this.onWrite = onWrite;
    const blocks = exercise.blocks.map(block => this.#createBlock(block));
    this.element = createElement("article", {className: "lesson", tabIndex: 0, ariaLabel: "Lesson"},
      createElement("div", {}, blocks, this.#createFooter()));
  }

  redrawPlots() {
    for (const plot of this.#drawnPlots) {
      plot.drawPlots();
    }
  }

  #createBlock(block) {
    switch (block.type) {
      case "html": return createProse(block.html);
      case "example": return this.#createExample(block);
      case "plot": return this.#createPlot(block);
      case "task": return this.#createTask(block);
      case "question": return this.#createQuestion(block);
    }
  }

  #createExample({source}) {
    const earlierEditors = [...this.#exampleEditors];
    const output = createElement("div", {className: "output", ariaLive: "polite"});
    const runExample = () => runAndShowOutput(output, "runExample", {
      exercise: this.exercise.name,
      source: editor.state.doc.toString(),
      earlierSources: earlierEditors.map(each => each.state.doc.toString()),
    });
    const editor = createEditor({text: source, label: "Example, which you can change", onSubmit: runExample});
    this.#exampleEditors.push(editor);
    return createElement("div", {className: "example"}, editor.dom, createButton("▶ Run the example", runExample), output);
  }

  // It is drawn on request, because a plot may answer the question above it.
  #createPlot({name, options}) {
    const plot = new PlotView(name, options);
    const button = createButton("▶ Plot my code", () => {
      this.#drawnPlots.add(plot);
      plot.drawPlots();
    });
    return createElement("div", {className: "example"}, button, plot.element);
  }

  #createTask({functionNames}) {
    const rows = functionNames.map(name => {
      const status = createElement("span");
      const updateView = () => status.replaceChildren(createStatusBadge(getLastResult(this.exercise, name).status));
      addStorageListener(updateView);
      updateView();
      const label = ["Write ", createElement("code", {}, name), " in the editor"];
      return createElement("p", {className: "toolbar"}, createButton(label, () => this.onWrite(name)), status);
    });
    return createElement("div", {className: "notice task"}, rows);
  }

  #createQuestion({name}) {
    const {points, promptHtml} = this.exercise.questions.find(question => question.name === name);
    const savedAnswer = getSavedAnswer(name);
    const input = createElement("textarea", {rows: 5, value: savedAnswer.text, oninput: () => savedAnswer.writeText(input.value)});
    addStorageListener(() => {
      if (input.value !== savedAnswer.text) {
        input.value = savedAnswer.text;
      }
    });
    return createElement("section", {className: "card question"},
      createElement("h3", {}, `Written question (${points} ${points === 1 ? "point" : "points"})`),
      createProse(promptHtml),
      createElement("label", {}, "Your answer", input),
      createElement("p", {className: "muted"}, "You can use Markdown, and LaTeX between dollar signs. It is marked after you submit your download."),
      createVersionsButton(savedAnswer));
  }

  #createFooter() {
    const lastText = "This is the last exercise. To keep your work, choose Menu and then Download my work.";
    const dataLinks = course.dataFiles.map(createDataLink);
    return createElement("footer", {},
      dataLinks.length > 0 && createElement("p", {className: "toolbar muted"}, "Data files, which your code can open:", dataLinks),
      createElement("p", {}, createNextLink(this.exercise) ?? lastText));
  }
}

// Chromium sends a download link past the service worker, so the file is fetched instead, which works offline.
function createDataLink({name, url}) {
  const downloadFile = async event => {
    event.preventDefault();
    const response = await fetch(url).catch(() => null);
    const href = response?.ok ? URL.createObjectURL(await response.blob()) : url;
    createElement("a", {href, download: getFileName(name)}).click();
  };
  return createElement("a", {href: url, onclick: downloadFile}, name);
}

// Return an element with `html`, in which no line starts with the punctuation after a formula.
function createProse(html) {
  const element = createElement("div", {className: "prose", innerHTML: html});
  for (const formula of element.querySelectorAll("math:not([display=block])")) {
    const text = formula.nextSibling;
    const punctuation = text instanceof Text && /^[.,:;?)]+/.exec(text.data)?.[0];
    if (punctuation) {
      text.deleteData(0, punctuation.length);
      text.before(createElement("span", {className: "unbroken"}, formula, punctuation));
    }
  }
  return element;
}

// Return a link to the exercise after `exercise`, or null if it is the last.
export function createNextLink(exercise) {
  const next = course.exercises[course.exercises.indexOf(exercise) + 1];
  return next ? createElement("a", {href: `#${next.name}`}, `Next: ${getExerciseNumber(next)}. ${next.title} →`) : null;
}
