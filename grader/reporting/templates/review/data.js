// The data that batch/exports/review.py writes into the page.

const TOTAL_COLUMN = "(total)";
const FLAGS_COLUMN = "(flags)";

function readPageData(elementId) {
  return JSON.parse(document.getElementById(elementId).textContent);
}

const assignment = readPageData("assignment-data");
// In the order of their pseudonyms, so that a position reveals no name.
const learners = readPageData("learners-data").sort((a, b) => a.pseudonym.localeCompare(b.pseudonym));
const answerHtmlByDigest = new Map(learners.flatMap(learner => Object.entries(learner.newAnswers)));
const maxPointsByColumn = new Map([
  ...Object.entries(assignment.functionPoints),
  ...assignment.parts.map(part => [part.name, part.maxPoints]),
  [TOTAL_COLUMN, assignment.totalPoints],
]);

function roundPoints(points) {
  return Number(points.toFixed(2));
}

function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
