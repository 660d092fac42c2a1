// Filters and sorts the table of learners in report.html. It needs search.js.

const tableBody = document.querySelector("#learners tbody");
const headings = document.querySelectorAll("#learners th");
const searchInput = document.querySelector("#search");
const countLabel = document.querySelector("#count");
const maxVisibleRowCount = Number(tableBody.dataset.maxVisibleRowCount);
const rows = [...tableBody.rows];
const searchTextByRow = new Map();
const compareText = new Intl.Collator(undefined, {numeric: true}).compare;

function getSearchText(row) {
  if (!searchTextByRow.has(row)) {
    searchTextByRow.set(row, buildSearchText([...row.cells].map(cell => cell.textContent).join(" ")));
  }
  return searchTextByRow.get(row);
}

// A cell without a score counts as 0.
function compareScores(left, right) {
  return (parseFloat(left) || 0) - (parseFloat(right) || 0);
}

// Show the rows that match the search.
function filterRows() {
  const query = searchInput.value;
  let matchCount = 0;
  for (const row of rows) {
    const isMatch = !query || matchesSearch(getSearchText(row), query);
    if (isMatch) {
      matchCount += 1;
    }
    row.hidden = !isMatch;
    row.classList.toggle("print-only", matchCount > maxVisibleRowCount);
  }
  countLabel.textContent = matchCount > maxVisibleRowCount
    ? `The first ${maxVisibleRowCount} of ${matchCount}. Search or sort to see others.`
    : `${matchCount} of ${rows.length} shown.`;
}

// Sort by the column `columnIndex`. `direction` is "ascending" or "descending".
function sortRows({columnIndex, direction}) {
  for (const heading of headings) {
    heading.ariaSort = heading.cellIndex === columnIndex ? direction : null;
  }
  const sign = direction === "descending" ? -1 : 1;
  const isNumeric = headings[columnIndex].classList.contains("number");
  const compareCells = isNumeric ? compareScores : compareText;
  const cellTextByRow = new Map(rows.map(row => [row, row.cells[columnIndex].textContent]));
  rows.sort((left, right) => sign * compareCells(cellTextByRow.get(left), cellTextByRow.get(right)));
  tableBody.replaceChildren(); // Removing all rows at once is faster than moving each.
  tableBody.append(...rows);
}

// Keep `changes` in the history entry, so that Back and Reload restore the table.
function saveTableState(changes) {
  history.replaceState({...history.state, ...changes}, "");
}

searchInput.oninput = () => {
  filterRows();
  saveTableState({query: searchInput.value});
};
for (const heading of headings) {
  heading.onclick = () => {
    const direction = heading.ariaSort === "ascending" ? "descending" : "ascending";
    const sortOrder = {columnIndex: heading.cellIndex, direction};
    sortRows(sortOrder);
    filterRows();
    saveTableState({sortOrder});
  };
}
// A link to a section starts a new history entry, which has no state yet.
onhashchange = () => {
  const heading = document.querySelector("#learners [aria-sort]");
  const sortOrder = heading && {columnIndex: heading.cellIndex, direction: heading.ariaSort};
  saveTableState({query: searchInput.value, sortOrder});
};

searchInput.value = history.state?.query ?? "";
// A regrade may have removed a column.
if (history.state?.sortOrder?.columnIndex < headings.length) {
  sortRows(history.state.sortOrder);
}
filterRows();
