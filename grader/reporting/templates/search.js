// Matches a typed query against names, ignoring case, accents, punctuation and word order.

// Letters that Unicode does not decompose into a base letter and an accent.
const ASCII_BY_LETTER = {
  æ: "ae", ð: "d", đ: "d", ħ: "h", ı: "i", ł: "l", ŋ: "n", ø: "o", œ: "oe", ß: "ss", þ: "th", ŧ: "t",
  ə: "e", ς: "σ",
};
// The spellings of German and Nordic names in ASCII, such as "Mueller" for "Müller".
const DIGRAPH_BY_LETTER = {ä: "ae", å: "aa", ö: "oe", ø: "oe", ü: "ue"};

function replaceLetters(text, replacementByLetter) {
  return text.replace(/[^\0-\x7f]/g, letter => replacementByLetter[letter] ?? letter);
}

// Return the words of `text` in lower case, without accents or apostrophes.
function splitSearchWords(text) {
  const unaccented = text.replace(/['‘’ʻʼ`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "");
  return replaceLetters(unaccented.toLowerCase(), ASCII_BY_LETTER).match(/[\p{L}\p{N}]+/gu) ?? [];
}

// Return the form of `text` that `matchesSearch` takes. Compute it once for each item.
// It has each name's words joined, so "annemarie" matches "Anne-Marie".
function buildSearchText(text) {
  const withDigraphs = replaceLetters(text.normalize("NFC").toLowerCase(), DIGRAPH_BY_LETTER);
  const spellings = [text, withDigraphs].map(spelling =>
    spelling.split(/\s+/).map(name => splitSearchWords(name).join("")).join(" "));
  return [...new Set(spellings)].join(" ");
}

// Return whether `searchText` contains every word of `query`. An empty query matches everything.
function matchesSearch(searchText, query) {
  return splitSearchWords(query).every(word => searchText.includes(word));
}
