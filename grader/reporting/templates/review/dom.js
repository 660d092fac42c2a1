// Shows listings, the status and learners' names. Only HTML that the grader rendered is parsed.

const MIN_HIDDEN_NAME_LENGTH = 3;

function createListings(listings) {
  return listings.map(listing => createElement("div", {},
    areNamesShown() && createElement("p", {className: "muted"}, listing.location),
    createElement("div", {className: "code", innerHTML: listing.html})));
}

function showStatus(text) {
  getElement("status").textContent = text;
}

function areNamesShown() {
  return getElement("show-names").checked;
}

function formatLearner(learner) {
  if (!areNamesShown()) {
    return `Learner ${learner.pseudonym}`;
  }
  return learner.name ? `${learner.name} (${learner.id})` : learner.id;
}

// While names are hidden, mask the id and the full name of `learner` in the text of `element`.
// A single word of a name is kept, since it may be a term of the answer.
function maskName(element, learner) {
  const nameWords = learner.name.split(/[\s,]+/);
  const names = [nameWords, nameWords.toReversed(), [learner.id]]
    .filter(words => words.join("").length >= MIN_HIDDEN_NAME_LENGTH)
    .map(words => words.map(word => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("[\\s,_]+"));
  if (areNamesShown() || !names.length) {
    return element;
  }
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${names.join("|")})(?![\\p{L}\\p{N}])`, "gu");
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.parentElement.closest("math")) {
      node.data = node.data.replace(pattern, "[name hidden]");
    }
  }
  return element;
}
