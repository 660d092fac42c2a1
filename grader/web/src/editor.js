// The CodeMirror editor, for an exercise's file and for a lesson's example.

import {closeBrackets, closeBracketsKeymap} from "@codemirror/autocomplete";
import {defaultKeymap, history, historyKeymap, indentWithTab} from "@codemirror/commands";
import {pythonLanguage} from "@codemirror/lang-python";
import {HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting} from "@codemirror/language";
import {setDiagnostics} from "@codemirror/lint";
import {searchKeymap} from "@codemirror/search";
import {EditorState} from "@codemirror/state";
import {Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers} from "@codemirror/view";
import {tags} from "@lezer/highlight";
import {addStorageListener} from "./storage.js";

const MAX_HANGING_INDENT = 16;  // In characters.
const PLACEHOLDER_PATTERN = /(?<=^\s*)raise NotImplementedError.*|(?<== *)\.\.\.(?=\s*(#|$))/;
const DEFINITION_PATTERN = /^\s*(def|class)\s/;
// The colors are those of design.css, so they follow the light or dark scheme.
const HIGHLIGHT_STYLE = HighlightStyle.define([
  {tag: tags.keyword, color: "var(--code-keyword)", fontWeight: "600"},
  {tag: tags.string, color: "var(--code-string)"},
  {tag: [tags.number, tags.bool], color: "var(--code-number)"},
  {tag: tags.comment, color: "var(--code-comment)"},
  {tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700"},
]);
// Keeps the continuation of a wrapped line to the right of its indentation. site.css uses the property.
const HANGING_INDENT = EditorView.decorations.compute(["doc"], ({doc}) => {
  const ranges = [];
  for (let lineNumber = 1; lineNumber <= doc.lines; lineNumber += 1) {
    const line = doc.line(lineNumber);
    const indentWidth = Math.min(line.text.search(/[^ ]|$/), MAX_HANGING_INDENT);
    ranges.push(Decoration.line({attributes: {style: `--indent: ${indentWidth + 2}ch`}}).range(line.from));
  }
  return Decoration.set(ranges);
});

// Return an editor of Python code. Ctrl+Enter and Shift+Enter call `onSubmit`.
export function createEditor({text, label, onSubmit, extensions = []}) {
  const submitCode = () => {
    onSubmit();
    return true;
  };
  return new EditorView({
    doc: text,
    extensions: [
      keymap.of([
        {key: "Mod-Enter", run: submitCode},
        {key: "Shift-Enter", run: submitCode},
        ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap,
      ]),
      pythonLanguage, syntaxHighlighting(HIGHLIGHT_STYLE), highlightSpecialChars(),
      history(), indentOnInput(), indentUnit.of("    "), EditorState.tabSize.of(4),
      bracketMatching(), closeBrackets(), EditorView.lineWrapping, HANGING_INDENT,
      EditorView.contentAttributes.of({"aria-label": label}),
      extensions,
    ],
  });
}

// Return an editor that saves to `savedText`, and follows its changes from anywhere else.
export function createFileEditor({savedText, label, onSubmit}) {
  const saveChanges = EditorView.updateListener.of(update => {
    if (update.docChanged && update.state.doc.toString() !== savedText.text) {
      savedText.writeText(update.state.doc.toString());
    }
  });
  const editor = createEditor({
    text: savedText.text,
    label: `${label}. To leave the editor, press Escape and then Tab`,
    onSubmit,
    extensions: [lineNumbers(), highlightActiveLineGutter(), keymap.of([indentWithTab]), saveChanges],
  });
  addStorageListener(() => {
    if (editor.state.doc.toString() !== savedText.text) {
      editor.dispatch({changes: {from: 0, to: editor.state.doc.length, insert: savedText.text}});
    }
  });
  return editor;
}

// Return the offsets of `underline`, which has a line and columns, within `document`.
function getRange(document, {line: lineNumber, start, end}) {
  const line = document.line(Math.min(Math.max(lineNumber, 1), document.lines));
  return {from: Math.min(line.from + start, line.to), to: Math.min(line.from + end, line.to)};
}

// Replace the underlines, each of which has a `message`. They move with the text as it is edited.
export function showUnderlines(editor, underlines) {
  const diagnostics = underlines.map(underline =>
    ({...getRange(editor.state.doc, underline), severity: "error", message: underline.message}));
  editor.dispatch(setDiagnostics(editor.state, diagnostics));
}

export function scrollToUnderline(editor, underline) {
  const {from} = getRange(editor.state.doc, underline);
  editor.dispatch({effects: EditorView.scrollIntoView(from, {yMargin: 60})});
}

export function selectUnderline(editor, underline) {
  const {from} = getRange(editor.state.doc, underline);
  selectRange(editor, from, from);
}

// Select the placeholder of the function, method or variable `name`, or else go to its definition.
export function selectDefinition(editor, name) {
  const document = editor.state.doc;
  const lines = document.toString().split("\n");
  let index = 0;
  for (const part of name.split(".")) {
    const pattern = new RegExp(`^(\\s*def\\s+|class\\s+)?${part}\\b`, "u");
    index = Math.max(lines.findIndex((line, lineIndex) => lineIndex >= index && pattern.test(line)), 0);
  }
  for (let lineIndex = index; lineIndex < lines.length; lineIndex += 1) {
    if (lineIndex > index && DEFINITION_PATTERN.test(lines[lineIndex])) {
      break;
    }
    const match = PLACEHOLDER_PATTERN.exec(lines[lineIndex]);
    if (match) {
      const from = document.line(lineIndex + 1).from + match.index;
      selectRange(editor, from, from + match[0].length, document.line(index + 1).from);
      return;
    }
  }
  selectRange(editor, document.line(index + 1).to, document.line(index + 1).to);
}

// Focus the range, and show as much of the text from `contextOffset` to it as fits.
function selectRange(editor, from, to, contextOffset = from) {
  editor.dispatch({
    selection: {anchor: from, head: to},
    effects: EditorView.scrollIntoView(contextOffset, {y: contextOffset === from ? "center" : "start"}),
  });
  editor.focus();
  requestAnimationFrame(() => requestAnimationFrame(() =>
    editor.dispatch({effects: EditorView.scrollIntoView(editor.state.selection.main.head, {yMargin: 30})})));
}
