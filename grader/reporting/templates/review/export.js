// Downloads the CSV file that batch/overrides/exported_files.py reads, or a copy of the page.

const EXPORT_HEADINGS = [
  "kind", "id", "column", "points", "items", "comment", "marker", "revision", "replaces", "work",
  "exported", "assignment", "format",
];
const BYTE_ORDER_MARK = "\ufeff";  // Excel needs it to read UTF-8.

// The page as it was loaded, before any answer or name was drawn.
const originalPage = document.documentElement.cloneNode(true);

// Return `text` with an apostrophe before anything that a spreadsheet would evaluate.
function escapeFormula(text) {
  return text.replace(/(^|;)(?=\s*[=+\-@])/g, "$1'");
}

function formatCsvRow(cells) {
  const formatCell = cell => (typeof cell === "string" ? escapeFormula(cell) : String(cell ?? ""));
  return cells.map(cell => `"${formatCell(cell).replaceAll('"', '""')}"`).join(",");
}

function listRevisedItems() {
  return [...itemsByColumn.values()].flatMap(itemById => [...itemById.values()]).filter(item => item.revision);
}

// Return every entry of this marker, and those that anyone has made in this browser.
function listOwnEntries() {
  const marker = getMarker();
  const localRevisions = new Set([...localRecordByKey.values()].map(record => record.revision));
  return [...entriesByCell.values()].flat().filter(entry =>
    entry.marker && (isSameMarker(entry.marker, marker) || localRevisions.has(entry.revision)));
}

function formatExport() {
  const itemRows = listRevisedItems().map(item =>
    [item.kind, item.id, item.column, item.points, "", item.text, item.marker, item.revision, "", ""]);
  const entryRows = listOwnEntries().map(entry => [
    entry.column === TOTAL_COLUMN ? "change" : "set", entry.learnerId, entry.column, entry.points,
    entry.itemIds.join(" "), entry.text, entry.marker, entry.revision,
    entry.replacedRevisions.join(" "), entry.workDigest,
  ]);
  const fileCells = [createRevision(), assignment.id, assignment.exportFormat];
  const rows = [EXPORT_HEADINGS, ...[...itemRows, ...entryRows].map(row => [...row, ...fileCells])];
  return BYTE_ORDER_MARK + rows.map(row => `${formatCsvRow(row)}\r\n`).join("");
}

function downloadFile(fileName, content, type) {
  createElement("a", {href: URL.createObjectURL(new Blob([content], {type})), download: fileName}).click();
}

function exportMarks() {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const fileName = `marks-${getMarker().replace(/[^\p{L}\p{N}]+/gu, "-")}-${time}.csv`;
  downloadFile(fileName, formatExport(), "text/csv");
  for (const record of listUnexportedRecords()) {
    saveRecord({...record, isExported: true});
  }
  changeEvents.dispatchEvent(new Event("change"));
  showStatus(`Exported ${fileName}. It goes in the overrides directory, beside report.html.`);
}

// Download this page with the rubric and the entries that no override file has yet.
function saveCopy() {
  const entries = [...entriesByCell.values()].flat().filter(entry => !entry.fileName);
  const page = originalPage.cloneNode(true);
  const json = JSON.stringify([...listRevisedItems(), ...entries]).replaceAll("<", "\\u003c");
  page.querySelector("#copied-data").textContent = json;
  downloadFile("review.html", `<!doctype html>\n${page.outerHTML}`, "text/html");
}
