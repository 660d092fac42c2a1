// A list of tasks to work through, with the current one, the progress and the navigation.

class TaskQueue {
  // `isDone` takes a task. `onMove` is called whenever another task becomes the current one.
  constructor(tasks, {noun, isDone, onMove}) {
    Object.assign(this, {tasks, noun, isDone, onMove});
    this.index = Math.max(tasks.findIndex(task => !isDone(task)), 0);
    this.previousIndex = null;  // Where the last `advanceToNext` started.
  }

  get current() {
    return this.tasks[this.index];
  }

  get remainingCount() {
    return this.tasks.filter(task => !this.isDone(task)).length;
  }

  moveTo(index) {
    if (index >= 0 && index < this.tasks.length) {
      this.index = index;
      this.previousIndex = null;
      this.onMove();
      window.scrollTo(0, 0);
    }
  }

  moveBack() {
    this.moveTo(this.previousIndex ?? this.index - 1);
  }

  // Go to the next task that is not done, or if all are, to the next task.
  advanceToNext() {
    const startIndex = this.index;
    const laterIndex = this.tasks.findIndex((task, index) => index > startIndex && !this.isDone(task));
    const index = laterIndex >= 0 ? laterIndex : this.tasks.findIndex(task => !this.isDone(task));
    this.moveTo(index >= 0 ? index : Math.min(startIndex + 1, this.tasks.length - 1));
    this.previousIndex = this.index === startIndex ? null : startIndex;
  }

  // Return whether `event` was a navigation key.
  handleKey(event) {
    const action = {ArrowLeft: () => this.moveBack(), ArrowRight: () => this.moveTo(this.index + 1)}[event.key];
    action?.();
    return Boolean(action);
  }

  createControls() {
    const taskCount = this.tasks.length;
    const remainingCount = this.remainingCount;
    const progressText = remainingCount ? `${remainingCount.toLocaleString("en")} left` : "All done";
    return [
      createElement("b", {}, `${this.noun} ${this.index + 1} of ${taskCount.toLocaleString("en")}`),
      createElement("progress", {max: taskCount, value: taskCount - remainingCount, ariaLabel: "Done"}),
      createElement("span", {id: "remaining", className: `badge ${remainingCount ? "" : "success"}`}, progressText),
      createButton("←", () => this.moveBack(), {name: "previous", ariaLabel: "Previous"}),
      createButton("→", () => this.moveTo(this.index + 1), {name: "next", ariaLabel: "Next"}),
    ];
  }
}
