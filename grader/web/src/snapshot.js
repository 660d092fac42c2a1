// Returns a Pyodide to an earlier state in milliseconds, which takes the place of a fork.
//
// All of Python's and NumPy's state is in the WebAssembly memory. Outside it are the stack pointer,
// the open files, the working directory and the table of functions. Files are read-only.

// Memory cannot shrink, so a worker that has grown by more than this is replaced.
const MAX_GROWTH_BYTES = 200 * 2 ** 20;

// No Python may be running or suspended when it is created or updated.
export class Snapshot {
  #module;
  #memory;
  #stackState;
  #streams;
  #workingDirectory;
  #functionCount;

  constructor(pyodide) {
    this.#module = pyodide._module;
    this.update();
  }

  update() {
    const module = this.#module;
    module.stackStop = module.stackSave();
    this.#stackState = new module.StackState();
    this.#memory = module.HEAPU8.slice(0, module._sbrk(0));
    this.#streams = [...module.FS.streams];
    this.#workingDirectory = module.FS.cwd();
    this.#functionCount = module.wasmTable.length;
  }

  // Discard any suspended Python, and all its effects. Throw if one cannot be undone.
  restore() {
    const module = this.#module;
    const {FS, HEAPU8} = module;
    if (module.wasmTable.length !== this.#functionCount) {
      throw new Error("A dynamic library or a callback was loaded after the snapshot.");
    }
    if (HEAPU8.length > this.#memory.length + MAX_GROWTH_BYTES) {
      throw new Error(`The memory has grown to ${HEAPU8.length} bytes.`);
    }
    if (this.#streams.some((stream, descriptor) => stream && stream !== FS.streams[descriptor])) {
      throw new Error("A file descriptor of the snapshot was closed.");
    }
    for (const stream of FS.streams) {
      if (stream && !this.#streams.includes(stream)) {
        FS.close(stream);
      }
    }
    FS.chdir(this.#workingDirectory);
    this.#stackState.restore();
    HEAPU8.set(this.#memory);
    HEAPU8.fill(0, this.#memory.length);  // The last session may have held references.
  }
}
