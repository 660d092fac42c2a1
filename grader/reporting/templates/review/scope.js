// The part of the class that this marker has taken: a section, a share, or the result of a search.

const MAX_SHARE_COUNT = 20;
const HASH_DIGIT_COUNT = 6;

const searchTextByLearner = new Map();
const scope = {section: "", shareIndex: 0, shareCount: 1, ...readSetting("scope")};

function getSearchText(learner) {
  if (!searchTextByLearner.has(learner)) {
    searchTextByLearner.set(learner, buildSearchText(`${learner.name} ${learner.id} ${learner.pseudonym}`));
  }
  return searchTextByLearner.get(learner);
}

// Return the learners in scope. A search finds anyone. Otherwise `getHash` gives the hexadecimal
// digits that decide a learner's share, so late work never moves anyone else to another share.
function listLearnersInScope(getHash) {
  const query = getElement("search").value.trim();
  if (query) {
    return learners.filter(learner => matchesSearch(getSearchText(learner), query));
  }
  const isInShare = hash => parseInt(hash.slice(-HASH_DIGIT_COUNT), 16) % scope.shareCount === scope.shareIndex;
  return learners.filter(learner =>
    (!scope.section || scope.section === getSection(learner)) && (!getHash || isInShare(getHash(learner))));
}

function getSection(learner) {
  return learner.section || "No section";
}

function createNumberOptions(count) {
  return Array.from({length: count}, (_, index) => new Option(index + 1));
}

function initializeScope(onChange) {
  const sections = [...new Set(learners.map(getSection))].sort(new Intl.Collator("en", {numeric: true}).compare);
  const sectionSelect = getElement("section");
  const indexSelect = getElement("share-index");
  const countSelect = getElement("share-count");
  if (!sections.includes(scope.section)) {
    scope.section = "";
  }
  sectionSelect.append(new Option("All", ""), ...sections.map(section => new Option(section, section)));
  sectionSelect.parentElement.hidden = sections.length < 2;
  countSelect.append(...createNumberOptions(MAX_SHARE_COUNT));

  const showScope = () => {
    indexSelect.replaceChildren(...createNumberOptions(scope.shareCount));
    sectionSelect.value = scope.section;
    indexSelect.selectedIndex = scope.shareIndex;
    countSelect.selectedIndex = scope.shareCount - 1;
  };
  for (const select of [sectionSelect, indexSelect, countSelect]) {
    select.onchange = () => {
      scope.section = sectionSelect.value;
      scope.shareCount = countSelect.selectedIndex + 1;
      scope.shareIndex = Math.min(indexSelect.selectedIndex, scope.shareCount - 1);
      writeSetting("scope", scope);
      showScope();
      onChange();
    };
  }
  getElement("search").oninput = onChange;
  showScope();
}
