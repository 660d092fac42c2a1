// Plots of the learner's results, with a slider for each option.

import {createElement, createImages, createNotice, formatMessage, replaceContent} from "./dom.js";
import {callPython, describePending} from "./python.js";
import {collectFiles} from "./work.js";

export class PlotView {
  #sliders = createElement("div", {className: "sliders"});
  #images = createElement("div");
  #sliderNames = "";
  #sliderValues = {};
  #isDrawing = false;
  #isOutdated = false;

  element = createElement("div", {className: "plot"}, this.#sliders, this.#images);

  // `name` is a function or an exercise, and `options` has initial values by name.
  constructor(name, options = {}) {
    this.name = name;
    this.options = options;
  }

  // Draw with the current code. Of the requests that arrive meanwhile, only the last is drawn.
  async drawPlots() {
    this.#isOutdated = true;
    if (this.#isDrawing) {
      return;
    }
    this.#isDrawing = true;
    this.element.ariaBusy = "true";
    if (!this.#images.hasChildNodes()) {
      this.#images.append(createElement("p", {className: "muted"}, describePending("Drawing")));
    }
    while (this.#isOutdated) {
      this.#isOutdated = false;
      try {
        const options = {...this.options, ...this.#sliderValues};
        await this.#showReply(await callPython("plot", {files: collectFiles(), name: this.name, options}));
      } catch (error) {
        this.#images.replaceChildren(createNotice("danger", error.message));
      }
    }
    this.#isDrawing = false;
    this.element.ariaBusy = "false";
  }

  async #showReply({sliders, plots, notes}) {
    const rows = plots.map(createImages);
    await Promise.all(rows.flat().map(image => image.decode()));  // So that the layout does not jump.
    const sliderNames = sliders.map(slider => slider.name).join();
    if (sliderNames !== this.#sliderNames) {  // Otherwise one of them may be being dragged.
      this.#sliderNames = sliderNames;
      this.#sliders.replaceChildren(...sliders.map(slider => this.#createSlider(slider)));
    }
    replaceContent(this.#images,
      rows.map(images => createElement("div", {className: "images"}, images)),
      notes.map(note => createElement("p", {className: "muted"}, formatMessage(note))));
  }

  #createSlider({name, values, value}) {
    const valueLabel = createElement("span", {className: "number"}, String(value));
    const input = createElement("input", {type: "range", max: values.length - 1, value: values.indexOf(value)});
    input.ariaLabel = name;
    input.ariaValueText = String(value);
    input.oninput = () => {
      this.#sliderValues[name] = values[input.valueAsNumber];
      valueLabel.textContent = input.ariaValueText = String(this.#sliderValues[name]);
      this.drawPlots();
    };
    return createElement("label", {}, createElement("code", {}, name), input, valueLabel);
  }
}
