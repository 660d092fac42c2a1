// The rubric of each part. batch/overrides/rubric.py computes the same points.

const FULL_ITEM_ID = "full";
const ZERO_ITEM_ID = "zero";
const MAX_NUMBER_KEY = 9;

const itemsByColumn = new Map(assignment.parts.map(part => [part.name, new Map()]));

// Keep `item` if it is the latest revision.
function addItem(item) {
  observeRevision(item.revision);
  const itemById = itemsByColumn.get(item.column);
  if (itemById && item.revision >= (itemById.get(item.id)?.revision ?? "")) {
    itemById.set(item.id, item);
  }
}

// Return the items of `column` in the order of their creation, each with its `numberKey` if any.
function listItems(column) {
  const items = [...itemsByColumn.get(column).values()]
    .filter(item => item.kind !== "deleted")
    .sort((left, right) => (left.id < right.id ? -1 : 1));
  return items.map((item, index) => {
    const numberKey = index < MAX_NUMBER_KEY ? index + 1 : null;
    return {item, numberKey: item.id === ZERO_ITEM_ID ? 0 : numberKey};
  });
}

function selectItems(column, itemIds) {
  const items = itemIds.map(itemId => itemsByColumn.get(column).get(itemId));
  return items.filter(item => item && item.kind !== "deleted");
}

// Return the awards minus the deductions, or null if there are no items.
function computeItemPoints(column, itemIds) {
  const items = selectItems(column, itemIds);
  if (!items.length) {
    return null;
  }
  const sumPoints = selected => selected.reduce((sum, item) => sum + item.points, 0);
  const maxPoints = maxPointsByColumn.get(column);
  const awards = items.filter(item => item.kind === "award");
  const deductions = items.filter(item => item.kind === "deduction");
  const earnedPoints = awards.length ? Math.min(sumPoints(awards), maxPoints) : maxPoints;
  return roundPoints(Math.max(earnedPoints - sumPoints(deductions), 0));
}

function formatItemPoints(item) {
  return item.kind === "deduction" ? `−${item.points}` : `${item.points}`;
}
