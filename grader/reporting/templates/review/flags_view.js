// Settles the review flags, one learner at a time, with or without a change of points.

const SETTLED_CONTENT = {...EMPTY_CONTENT, points: 0};

// Return a sentence about the manual points of `learner` in `column`, or "" if there are none.
function describeAdjustment(learner, column) {
  const {status, content, entries} = getDecision(learner, column);
  const verb = column === TOTAL_COLUMN ? "Changed by" : "Set to";
  const origins = entries.map(entry => `${entry.points} (${describeOrigin(entry)})`).join(" and ");
  return {
    undecided: "",
    decided: `${verb} ${origins}. ${content.text}`,
    conflict: `Conflict: ${origins}.`,
    outdated: `${verb} ${origins} for earlier work, so it no longer applies.`,
  }[status];
}

// A function or a total whose adjustment is outdated or conflicting also needs a review.
function listUnclearColumns(learner) {
  const columns = [...Object.keys(assignment.functionPoints), TOTAL_COLUMN];
  return columns.filter(column => getEntries(learner.id, column).length
    && ["conflict", "outdated"].includes(getDecision(learner, column).status));
}

function isSettled(learner) {
  return (!learner.flags.length || isDecided(learner, FLAGS_COLUMN)) && !listUnclearColumns(learner).length;
}

class FlagsView {
  hash = "flags";
  label = "Review flags";

  constructor() {
    this.applyScope();
  }

  applyScope() {
    const flaggedLearners = listLearnersInScope(learner => learner.pseudonym)
      .filter(learner => learner.flags.length || listUnclearColumns(learner).length);
    this.queue = new TaskQueue(flaggedLearners, {noun: "Learner", isDone: isSettled, onMove: () => this.showFlags()});
  }

  get remainingCount() {
    return this.queue.remainingCount;
  }

  mountView(container) {
    this.container = container;
    this.showFlags();
  }

  showFlags() {
    const learner = this.queue.current;
    if (!learner) {
      this.container.replaceChildren(createElement("p", {className: "card"}, "No learner in this selection has a review flag."));
      return;
    }
    this.navigation = createElement("div", {className: "toolbar"});
    this.state = createElement("div");
    const flags = learner.flags.map(flag => [createNotice("warning", flag.message), ...createListings(flag.listings)]);
    const mistakes = learner.mistakes.map(mistake => createElement("details", {},
      createElement("summary", {innerHTML: mistake.messageHtml}), createListings(mistake.listings)));
    replaceContent(this.container, createElement("div", {className: "columns"},
      createElement("div", {}, this.navigation, createElement("article", {className: "card"},
        createElement("p", {className: "muted"}, formatLearner(learner)),
        !flags.length && createNotice("warning", "An adjustment of this learner's points is outdated or in conflict."),
        maskName(createElement("div", {}, flags.flat(), mistakes), learner))),
      createElement("aside", {className: "card", ariaLabel: "Decision"}, this.state, this.createForm(learner))));
    this.refreshView();
  }

  refreshView() {
    const learner = this.queue.current;
    if (!learner) {
      return;
    }
    const adjustments = [...Object.keys(assignment.functionPoints), TOTAL_COLUMN]
      .filter(column => describeAdjustment(learner, column))
      .map(column => createElement("p", {},
        createElement("b", {}, column === TOTAL_COLUMN ? "Total" : column), `: ${describeAdjustment(learner, column)} `,
        createButton("Remove", () => this.applyChanges([{learner, column, content: EMPTY_CONTENT}]), {name: `remove-${column}`})));
    const reopenFlags = () => this.applyChanges([{learner, column: FLAGS_COLUMN, content: EMPTY_CONTENT}]);
    replaceContent(this.navigation, this.queue.createControls());
    replaceContent(this.state,
      createElement("h2", {}, isSettled(learner) ? "Settled" : "Not settled"),
      adjustments,
      createElement("p", {className: "toolbar"},
        createButton([createElement("kbd", {}, "1"), " Settle"], () => this.settleFlags([]), {name: "settle", className: "primary"}),
        isDecided(learner, FLAGS_COLUMN) && createButton("Reopen", reopenFlags, {name: "reopen"}),
        createButton("Undo", undoAndShow, {name: "undo", disabled: !undoStack.length})));
  }

  createForm(learner) {
    const options = Object.entries(assignment.functionPoints).map(([name, maxPoints]) =>
      new Option(`Set ${name}, graded ${learner.scores[name] ?? 0} / ${maxPoints}`, name));
    const columnSelect = createElement("select", {name: "column", ariaLabel: "What to adjust"},
      new Option("Add to the total, or subtract", TOTAL_COLUMN), options);
    const pointsInput = createElement("input", {name: "points", type: "number", step: 0.01, required: true});
    const commentInput = createElement("textarea", {name: "comment", rows: 2});
    columnSelect.onchange = () => {
      pointsInput.max = maxPointsByColumn.get(columnSelect.value);
      pointsInput.min = columnSelect.value === TOTAL_COLUMN ? -pointsInput.max : 0;
    };
    columnSelect.onchange();
    const onsubmit = event => {
      event.preventDefault();
      const content = {...EMPTY_CONTENT, points: pointsInput.valueAsNumber, text: commentInput.value.trim()};
      this.settleFlags([{learner, column: columnSelect.value, content}]);
    };
    return createElement("form", {onsubmit},
      createElement("h3", {}, "Adjust the points"),
      createElement("p", {}, columnSelect),
      createElement("p", {}, createElement("label", {}, "Points ", pointsInput)),
      createElement("p", {}, createElement("label", {}, "Comment for the learner", commentInput)),
      createElement("button", {}, "Adjust and settle"));
  }

  applyChanges(changes) {
    recordDecisions(changes, {location: {view: this, learner: this.queue.current}});
  }

  // Apply `adjustments`, drop the outdated ones, and go to the next learner unless a conflict remains.
  settleFlags(adjustments) {
    const learner = this.queue.current;
    const removals = listUnclearColumns(learner)
      .filter(column => getDecision(learner, column).status === "outdated")
      .filter(column => !adjustments.some(adjustment => adjustment.column === column))
      .map(column => ({learner, column, content: EMPTY_CONTENT}));
    this.applyChanges([...adjustments, ...removals, {learner, column: FLAGS_COLUMN, content: SETTLED_CONTENT}]);
    if (isSettled(learner)) {
      showStatus(`Settled the flags of learner ${this.queue.index + 1}.`);
      this.queue.advanceToNext();
    } else {
      showStatus("Set or remove the conflicting points.");
    }
  }

  showLearner(learner) {
    this.queue.moveTo(this.queue.tasks.indexOf(learner));
  }

  handleKey(event, digit) {
    if (this.queue.current && digit === 1) {
      this.settleFlags([]);
      return true;
    }
    return this.queue.handleKey(event);
  }
}
