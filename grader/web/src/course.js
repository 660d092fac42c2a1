// The course, as `grader site` writes it into the page.

export const course = JSON.parse(document.getElementById("course-data").textContent);
export const codeExercises = course.exercises.filter(exercise => exercise.stub !== null);
export const questions = course.exercises.flatMap(exercise => exercise.questions);

export function findExercise(name) {
  return course.exercises.find(exercise => exercise.name === name);
}

// Return 12 for "ex12_words".
export function getExerciseNumber(exercise) {
  return parseInt(exercise.name.slice("ex".length), 10);
}

export function getFileName(path) {
  return path.split("/").at(-1);
}
