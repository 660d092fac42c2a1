// The learner's code and written answers, with the versions that Reset or a loaded file replaced.

import {codeExercises} from "./course.js";
import {listKeys, readValue, writeValue} from "./storage.js";

const CODE_PREFIX = "code:";
const MAX_VERSION_COUNT = 20;

// A text that is saved as it is typed. It is stored only if it differs from `initialText`, so a
// rebuilt site updates the stubs that the learner has not touched.
export class SavedText {
  constructor(key, initialText) {
    this.key = key;
    this.initialText = initialText;
  }

  get text() {
    return readValue(this.key)?.text ?? this.initialText;
  }

  get isChanged() {
    return this.text !== this.initialText;
  }

  // Whether the learner started from another `initialText`, in an earlier build of the site.
  get hasOutdatedStart() {
    return (readValue(this.key)?.initialText ?? this.initialText) !== this.initialText;
  }

  // Each {time, text}, the latest first.
  get earlierVersions() {
    return readValue(`versions:${this.key}`) ?? [];
  }

  writeText(text, initialText = readValue(this.key)?.initialText ?? this.initialText) {
    writeValue(this.key, text === this.initialText ? null : {text, initialText});
  }

  // Write `text`, and keep the current text as an earlier version. Return a function that undoes it.
  replaceText(text) {
    const previousText = this.text;
    if (this.isChanged && text !== previousText) {
      const otherVersions = this.earlierVersions.filter(version => version.text !== previousText);
      const versions = [{time: Date.now(), text: previousText}, ...otherVersions];
      writeValue(`versions:${this.key}`, versions.slice(0, MAX_VERSION_COUNT));
    }
    this.writeText(text);
    return () => this.replaceText(previousText);
  }
}

export function getSavedCode(exercise) {
  return new SavedText(CODE_PREFIX + exercise.path, exercise.stub);
}

export function getSavedAnswer(questionName) {
  return new SavedText(`answer:${questionName}`, "");
}

// Return the text of every exercise's file, by path.
export function collectFiles() {
  return Object.fromEntries(codeExercises.map(exercise => [exercise.path, getSavedCode(exercise).text]));
}

// Return the saved code of the exercises that this build of the site no longer has, by path.
export function collectRemovedFiles() {
  const paths = listKeys().filter(key => key.startsWith(CODE_PREFIX)).map(key => key.slice(CODE_PREFIX.length));
  const removedPaths = paths.filter(path => !codeExercises.some(exercise => exercise.path === path));
  return Object.fromEntries(removedPaths.map(path => [path, new SavedText(CODE_PREFIX + path, "").text]));
}
