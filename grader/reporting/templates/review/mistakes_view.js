// Adjusts the points of everyone who made the same mistake, with their code in view.

const CODE_PAGE_SIZE = 20;

class MistakesView {
  hash = "mistakes";
  label = "Code mistakes";
  remainingCount = null;  // An adjustment is optional.

  constructor() {
    this.applyScope();
  }

  // Shares do not apply, so that one step reaches everyone with the mistake.
  applyScope() {
    const cases = listLearnersInScope().flatMap(learner => learner.mistakes.map(mistake => ({learner, mistake})));
    const groups = Map.groupBy(cases, ({mistake}) => mistake.description).values();
    this.groups = [...groups].sort((left, right) => right.length - left.length);
    this.selectGroup(0);
  }

  selectGroup(index) {
    this.index = index;
    this.shownCount = CODE_PAGE_SIZE;
    this.excludedLearners = new Set();
  }

  get cases() {
    return this.groups[this.index];
  }

  get column() {
    return this.cases[0].mistake.functionName;
  }

  get selectedLearners() {
    return this.cases.map(({learner}) => learner).filter(learner => !this.excludedLearners.has(learner));
  }

  mountView(container) {
    if (!this.cases) {
      container.append(createElement("p", {className: "card"}, "No learner in this selection has a mistake."));
      return;
    }
    const options = this.groups.map(cases => new Option(`${cases.length} × ${cases[0].mistake.description}`));
    const select = createElement("select", {id: "mistake", ariaLabel: "Mistake"}, options);
    select.selectedIndex = this.index;
    select.onchange = () => {
      this.selectGroup(select.selectedIndex);
      this.showForm();
    };
    this.list = createElement("div");
    this.panel = createElement("aside", {className: "card", ariaLabel: "Adjustment"});
    container.append(createElement("div", {className: "columns"},
      createElement("div", {}, createElement("p", {}, select), this.list), this.panel));
    this.showForm();
  }

  showForm() {
    const maxPoints = maxPointsByColumn.get(this.column);
    const operationSelect = createElement("select", {name: "operation", ariaLabel: "Operation"},
      new Option("Set to", "set"), new Option("Add", "add"), new Option("Subtract", "subtract"));
    const pointsInput = createElement("input", {name: "points", type: "number", min: 0, max: maxPoints, step: 0.01, required: true, ariaLabel: "Points"});
    const commentInput = createElement("textarea", {name: "comment", rows: 2});
    const onsubmit = event => {
      event.preventDefault();
      const amount = pointsInput.valueAsNumber;
      this.adjustPoints(learner => {
        const score = learner.scores[this.column];
        const points = {set: amount, add: score + amount, subtract: score - amount}[operationSelect.value];
        return {...EMPTY_CONTENT, points: roundPoints(Math.min(Math.max(points, 0), maxPoints)), text: commentInput.value.trim()};
      });
    };
    this.buttons = createElement("p", {className: "toolbar"});
    this.summary = createElement("p", {className: "muted"});
    this.panel.replaceChildren(createElement("form", {onsubmit},
      createElement("h2", {}, `Points for ${this.column}`),
      this.summary,
      createElement("p", {className: "toolbar"}, operationSelect, pointsInput, `of ${maxPoints}`),
      createElement("p", {}, createElement("label", {}, "Comment for the learners", commentInput)),
      this.buttons));
    this.refreshView();
  }

  refreshView() {
    if (!this.cases) {
      return;
    }
    const selectedCount = this.selectedLearners.length;
    const adjustedCount = this.cases.filter(({learner}) => isDecided(learner, this.column)).length;
    const hiddenCount = this.cases.length - this.shownCount;
    const showMore = () => {
      this.shownCount += CODE_PAGE_SIZE;
      this.refreshView();
    };
    this.summary.textContent = `Adjusted: ${adjustedCount} of ${this.cases.length}.`;
    replaceContent(this.buttons,
      createElement("button", {name: "apply", className: "primary", disabled: !selectedCount}, `Apply to ${formatCount(selectedCount, "learner")}`),
      adjustedCount > 0 && createButton("Remove adjustments", () => this.adjustPoints(() => EMPTY_CONTENT), {name: "remove"}),
      createButton("Undo", undoAndShow, {name: "undo", disabled: !undoStack.length}));
    replaceContent(this.list,
      this.cases.slice(0, this.shownCount).map(each => this.createCard(each)),
      hiddenCount > 0 && createButton(`Show more (${hiddenCount} not shown)`, showMore, {name: "more"}));
  }

  createCard({learner, mistake}) {
    const checkbox = createElement("input", {type: "checkbox", name: `include-${learner.pseudonym}`, checked: !this.excludedLearners.has(learner)});
    checkbox.onchange = () => {
      this.excludedLearners[checkbox.checked ? "delete" : "add"](learner);
      this.refreshView();
    };
    const adjustment = describeAdjustment(learner, this.column);
    return createElement("article", {className: "card"},
      createElement("p", {className: "toolbar"},
        createElement("label", {}, checkbox, formatLearner(learner)),
        createElement("span", {className: "badge"}, `Graded ${learner.scores[this.column]} / ${maxPointsByColumn.get(this.column)}`)),
      adjustment && createNotice(isDecided(learner, this.column) ? "success" : "warning", adjustment),
      maskName(createElement("div", {}, createElement("p", {innerHTML: mistake.messageHtml}), createListings(mistake.listings)), learner));
  }

  adjustPoints(buildContent) {
    const changes = this.selectedLearners.map(learner => ({learner, column: this.column, content: buildContent(learner)}));
    recordDecisions(changes);
    showStatus(`Updated ${this.column} for ${formatCount(changes.length, "learner")}.`);
  }

  handleKey() {
    return false;
  }
}
