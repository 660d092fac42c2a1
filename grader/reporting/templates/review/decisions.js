// What has been decided about each learner in each column: the entries from the override files, and
// those made in this browser. batch/overrides/merging.py merges them by the same rules.
//
// The content of an entry is its `points` (or null), its `itemIds` and its `text`.

const EMPTY_CONTENT = {points: null, itemIds: [], text: ""};

const entriesByCell = new Map();  // The typed entries, and each marker's latest.
const decisionByCell = new Map();  // A cache.
const undoStack = [];
const changeEvents = new EventTarget();

function getCellKey(learnerId, column) {
  return `${column}\n${learnerId}`;
}

function getEntries(learnerId, column) {
  return entriesByCell.get(getCellKey(learnerId, column)) ?? [];
}

function findMarkerEntry(entries, marker) {
  return entries.find(entry => entry.marker && isSameMarker(entry.marker, marker));
}

// Take in an entry or a rubric item, unless a later revision of it is known.
function addRecord(record) {
  if (record.learnerId === undefined) {
    addItem(record);
    decisionByCell.clear();
    return;
  }
  observeRevision(record.revision);
  const entries = getEntries(record.learnerId, record.column);
  const previous = findMarkerEntry(entries, record.marker);
  if (!previous || previous.revision < record.revision) {
    const cellKey = getCellKey(record.learnerId, record.column);
    entriesByCell.set(cellKey, [...entries.filter(entry => entry !== previous), record]);
    decisionByCell.delete(cellKey);
  }
}

function computePoints(column, content) {
  return content.points ?? computeItemPoints(column, content.itemIds);
}

// Return the `status` ("undecided", "decided", "conflict" or "outdated"), the `content` that
// applies, and the `entries` with points that led to the status.
function getDecision(learner, column) {
  const cellKey = getCellKey(learner.id, column);
  if (!decisionByCell.has(cellKey)) {
    decisionByCell.set(cellKey, mergeEntries(learner, column));
  }
  return decisionByCell.get(cellKey);
}

function mergeEntries(learner, column) {
  const allEntries = getEntries(learner.id, column);
  const replacedRevisions = new Set(allEntries.flatMap(entry => entry.replacedRevisions));
  const entries = allEntries.filter(entry => !replacedRevisions.has(entry.revision));
  const hasPoints = entry => computePoints(column, entry) !== null;
  const currentEntries = entries.filter(entry => ["", learner.workDigests[column]].includes(entry.workDigest));
  const scoredEntries = currentEntries.filter(hasPoints);
  const text = [...new Set(currentEntries.map(entry => entry.text))].filter(Boolean).join("\n");
  const content = {...EMPTY_CONTENT, text};
  if (!scoredEntries.length) {
    const outdatedEntries = entries.filter(hasPoints);
    return {status: outdatedEntries.length ? "outdated" : "undecided", content, entries: outdatedEntries};
  }
  if (new Set(scoredEntries.map(entry => roundPoints(computePoints(column, entry)))).size > 1) {
    return {status: "conflict", content, entries: scoredEntries};
  }
  const {points, itemIds} = scoredEntries.find(entry => entry.itemIds.length) ?? scoredEntries[0];
  return {status: "decided", content: {points, itemIds, text}, entries: scoredEntries};
}

function isDecided(learner, column) {
  return getDecision(learner, column).status === "decided";
}

// Apply `changes`, each a {learner, column, content}, as one step that can be undone.
// `location` is what the view needs to show them again. Consecutive steps with the same
// `mergeKey`, such as the keystrokes of one comment, are undone together.
function recordDecisions(changes, {location, mergeKey} = {}) {
  const marker = getMarker();
  const previousEntries = [];
  const entries = changes.map(({learner, column, content}) => {
    const knownEntries = getEntries(learner.id, column);
    const ownEntry = findMarkerEntry(knownEntries, marker);
    const emptyEntry = {learnerId: learner.id, column, ...EMPTY_CONTENT, replacedRevisions: [], workDigest: ""};
    previousEntries.push(ownEntry ?? emptyEntry);
    return {
      ...emptyEntry,
      points: content.points,
      itemIds: content.itemIds,
      text: content.text,
      replacedRevisions: knownEntries.filter(entry => entry !== ownEntry).map(entry => entry.revision),
      workDigest: learner.workDigests[column],
    };
  });
  if (!mergeKey || undoStack.at(-1)?.mergeKey !== mergeKey) {
    undoStack.push({records: previousEntries, location, mergeKey});
  }
  writeRecords(entries);
}

// Save `item` as a new revision. `previousItem` is what Undo restores.
function reviseItem(item, previousItem) {
  undoStack.push({records: [previousItem]});
  writeRecords([item]);
}

// Revert the last step, and return it. Return undefined if there is none.
function undoLastStep() {
  const step = undoStack.pop();
  if (step) {
    writeRecords(step.records);
  }
  return step;
}

function writeRecords(records) {
  const revision = createRevision();
  const marker = getMarker();
  for (const record of records) {
    const revised = {...record, marker, revision, fileName: undefined, isExported: undefined};
    saveRecord(revised);
    addRecord(revised);
  }
  changeEvents.dispatchEvent(new Event("change"));
}

function describeOrigin(entry) {
  return entry.marker || entry.fileName;
}
