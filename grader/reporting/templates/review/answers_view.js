// Marks one manually graded part, one group of identical answers at a time.

const MAX_LISTED_LEARNER_COUNT = 8;

// Return the learners in scope as lists with identical answers to `column`, the largest first.
function groupAnswers(column) {
  const getDigest = learner => learner.workDigests[column];
  const groupByDigest = Map.groupBy(listLearnersInScope(getDigest), getDigest);
  return [...groupByDigest.values()].sort((left, right) => right.length - left.length);
}

function isGroupMarked(group, column) {
  return group.every(learner => isDecided(learner, column));
}

// Return the `content` that all of `group` have, if they agree, and otherwise the `proposals`:
// one entry for each different mark that is outdated, conflicting, or on only some of them.
function summarizeGroup(group, column) {
  const getSignature = content => JSON.stringify([content.points, content.itemIds, content.text]);
  const decisions = group.map(learner => getDecision(learner, column));
  const states = new Set(decisions.map(({status, content}) => status + getSignature(content)));
  const {status, content, entries} = decisions[0];
  if (states.size === 1 && ["decided", "undecided"].includes(status)) {
    return {status, content, proposals: [], markers: entries.map(describeOrigin)};
  }
  const proposals = new Map(decisions.flatMap(decision => decision.entries).map(entry => [getSignature(entry), entry]));
  return {
    status: states.size === 1 ? status : "mixed",
    content: states.size === 1 ? content : EMPTY_CONTENT,
    proposals: [...proposals.values()],
    markers: [],
  };
}

class AnswersView {
  static NOTICE_BY_STATUS = {
    outdated: "This answer was resubmitted after it was marked. Mark it again, or keep the mark.",
    conflict: "Two marks disagree. Keep one, or mark the answer again.",
    mixed: "These identical answers are not all marked alike. A mark here applies to all of them.",
  };

  constructor(part) {
    this.part = part;
    this.column = part.name;
    this.hash = `part:${part.name}`;
    this.label = part.name;
    this.filterItemId = "";
    this.applyScope();
  }

  applyScope() {
    this.groups = groupAnswers(this.column);
    const hasFilterItem = learner => getDecision(learner, this.column).content.itemIds.includes(this.filterItemId);
    const groups = this.filterItemId ? this.groups.filter(group => group.some(hasFilterItem)) : this.groups;
    this.queue = new TaskQueue(groups, {
      noun: "Answer",
      isDone: group => isGroupMarked(group, this.column),
      onMove: () => this.showAnswer(),
    });
  }

  get remainingCount() {
    return this.groups.filter(group => !isGroupMarked(group, this.column)).length;
  }

  mountView(container) {
    this.container = container;
    this.navigation = createElement("div", {className: "toolbar"});
    this.answer = createElement("article", {id: "answer", className: "card", tabIndex: -1});
    this.notices = createElement("div");
    this.rubric = createElement("div");
    this.footer = createElement("div", {className: "toolbar"});
    this.pointsInput = createElement("input", {
      id: "points", type: "number", min: 0, max: this.part.maxPoints, step: 0.01,
      oninput: () => this.readPoints(),
      onchange: () => this.pointsInput.reportValidity(),
    });
    this.commentInput = createElement("textarea", {
      id: "comment", rows: 2,
      oninput: () => this.markGroup({text: this.commentInput.value.trim()}, "comment"),
    });
    const promptHtml = this.part.promptHtml || "This part has no prompt. All of the learner's own text is shown.";
    container.append(createElement("div", {className: "columns"},
      createElement("div", {},
        createElement("section", {id: "prompt", className: "notice prose", tabIndex: 0, ariaLabel: "Question", innerHTML: promptHtml}),
        this.navigation, this.notices, this.answer),
      createElement("aside", {className: "card", ariaLabel: "Rubric"},
        this.rubric,
        createElement("p", {}, createElement("label", {}, "Or type the points ", this.pointsInput)),
        createElement("p", {}, createElement("label", {}, "Comment for the learner", this.commentInput)),
        this.footer,
        createElement("p", {className: "muted"}, "A number key marks the answer and moves on. With Shift it stays."))));
    this.showAnswer();
  }

  showAnswer() {
    const group = this.queue.current;
    this.isCombining = false;  // Whether the marker has added an item to this answer, and stayed.
    this.container.querySelector("aside").hidden = !group;
    if (this.container.querySelector("aside").contains(document.activeElement)) {
      this.answer.focus({preventScroll: true});
    }
    replaceContent(this.answer, group ? this.createAnswer(group) : "No answer matches this selection.");
    this.refreshView();
  }

  createAnswer(group) {
    const [learner] = group;
    const html = answerHtmlByDigest.get(learner.workDigests[this.column]);
    const labels = group.slice(0, MAX_LISTED_LEARNER_COUNT).map(formatLearner).join(", ");
    const omittedCount = group.length - MAX_LISTED_LEARNER_COUNT;
    const isUnlocated = group.some(member => member.unlocatedParts.includes(this.column));
    const hasOtherText = group.length === 1 && learner.otherTextDigest && !isUnlocated;
    const createProse = innerHTML => maskName(createElement("div", {className: "prose", innerHTML}), learner);
    return [
      createElement("p", {className: "muted"},
        group.length > 1 && createElement("span", {className: "badge"}, `${group.length} identical answers`),
        ` ${labels}${omittedCount > 0 ? ` and ${omittedCount} more` : ""}`),
      html && isUnlocated && createNotice("warning", "Nothing was found at this question. This is the learner's other text."),
      html ? createProse(html) : createElement("p", {className: "empty"}, "No answer was found."),
      hasOtherText && createElement("details", {},
        createElement("summary", {}, "This learner's other text"),
        createProse(answerHtmlByDigest.get(learner.otherTextDigest))),
    ];
  }

  // Draw everything that a mark or a change of the rubric affects.
  refreshView() {
    const group = this.queue.current;
    replaceContent(this.navigation, group && this.queue.createControls(), this.createFilter());
    if (!group) {
      this.notices.replaceChildren();
      return;
    }
    const {status, content, proposals, markers} = summarizeGroup(group, this.column);
    const points = computePoints(this.column, content);
    replaceContent(this.notices, proposals.length > 0 && this.createProposals(status, proposals));
    replaceContent(this.rubric,
      createElement("h2", {id: "score"}, points === null ? "Not marked" : `${roundPoints(points)} / ${this.part.maxPoints}`,
        markers.length > 0 && createElement("small", {className: "muted"}, ` by ${[...new Set(markers)].join(", ")}`)),
      listItems(this.column).map(({item, numberKey}) => this.createItemRow(item, numberKey, content)),
      createButton("Add an item", () => openItemDialog(this.column), {name: "add-item"}));
    replaceContent(this.footer,
      createButton("Next unmarked", () => this.keepAndAdvance(), {name: "advance", className: "primary"}),
      createButton("Clear", () => this.markGroup(EMPTY_CONTENT), {name: "clear"}),
      createButton("Undo", undoAndShow, {name: "undo", disabled: !undoStack.length}));
    if (document.activeElement !== this.pointsInput) {
      this.pointsInput.value = content.points ?? "";
    }
    if (document.activeElement !== this.commentInput) {
      this.commentInput.value = content.text;
    }
  }

  createFilter() {
    const options = listItems(this.column).map(({item}) => new Option(`With: ${item.text}`, item.id));
    const select = createElement("select", {name: "filter", ariaLabel: "Answers to show"}, new Option("All answers", ""), options);
    select.value = this.filterItemId;
    select.onchange = () => {
      this.filterItemId = select.value;
      this.applyScope();
      this.showAnswer();
    };
    return select;
  }

  createProposals(status, proposals) {
    const rows = proposals.map((entry, index) => {
      const comments = [...selectItems(this.column, entry.itemIds).map(item => item.text), entry.text];
      const summary = `${describeOrigin(entry)}: ${computePoints(this.column, entry)} / ${this.part.maxPoints}`;
      return createElement("p", {},
        createButton("Keep", () => this.markGroup(entry), {name: `keep-${index}`}),
        ` ${[summary, ...comments].filter(Boolean).join(" · ")}`);
    });
    return createElement("div", {className: "notice warning"}, createElement("p", {}, AnswersView.NOTICE_BY_STATUS[status]), rows);
  }

  createItemRow(item, numberKey, content) {
    const label = [
      createElement("kbd", {}, String(numberKey ?? " ")),
      createElement("span", {}, item.text),
      createElement("b", {className: "number"}, formatItemPoints(item)),
    ];
    const isGiven = content.itemIds.includes(item.id);
    return createElement("div", {className: "item"},
      createButton(label, () => this.toggleItem(item), {name: `item-${item.id}`, ariaPressed: String(isGiven)}),
      createButton("Edit", () => openItemDialog(this.column, item), {name: `edit-${item.id}`, ariaLabel: `Edit: ${item.text}`}));
  }

  get content() {
    return summarizeGroup(this.queue.current, this.column).content;
  }

  // Apply `fields` of an entry's content to the current group. `inputName` is for typed fields.
  markGroup(fields, inputName) {
    const group = this.queue.current;
    const content = {...this.content, ...fields};
    recordDecisions(group.map(learner => ({learner, column: this.column, content})), {
      location: {view: this, learner: group[0]},
      mergeKey: inputName && `${inputName} ${getCellKey(group[0].id, this.column)}`,
    });
  }

  readPoints() {
    const {value, valueAsNumber, validity} = this.pointsInput;
    this.markGroup({points: value && validity.valid ? valueAsNumber : null}, "points");
  }

  toggleItem(item) {
    const itemIds = new Set(this.content.itemIds);
    if (!itemIds.delete(item.id)) {
      itemIds.add(item.id);
    }
    this.isCombining = true;
    this.markGroup({itemIds: [...itemIds], points: null});
  }

  giveItemAndAdvance(item) {
    const keptIds = this.isCombining ? this.content.itemIds : [];
    this.markGroup({itemIds: [...new Set([...keptIds, item.id])], points: null});
    const points = computePoints(this.column, this.content);
    showStatus(`Answer ${this.queue.index + 1}: ${points} / ${this.part.maxPoints}, ${item.text}`);
    this.queue.advanceToNext();
  }

  keepAndAdvance() {
    const {proposals} = summarizeGroup(this.queue.current, this.column);
    if (proposals.length === 1) {
      this.markGroup(proposals[0]);
    }
    this.queue.advanceToNext();
  }

  showLearner(learner) {
    this.queue.moveTo(this.queue.tasks.findIndex(group => group.includes(learner)));
  }

  // Return whether `event` was one of this view's keys. `digit` is its number, or null.
  handleKey(event, digit) {
    if (!this.queue.current) {
      return false;
    }
    const item = digit !== null && listItems(this.column).find(({numberKey}) => numberKey === digit)?.item;
    const actionByKey = {
      enter: () => this.keepAndAdvance(),
      c: () => this.commentInput.focus(),
      p: () => this.pointsInput.focus(),
      n: () => openItemDialog(this.column),
    };
    const applyItem = () => (event.shiftKey ? this.toggleItem(item) : this.giveItemAndAdvance(item));
    const action = item ? applyItem : actionByKey[event.key.toLowerCase()];
    action?.();
    return Boolean(action) || digit !== null || this.queue.handleKey(event);
  }
}
