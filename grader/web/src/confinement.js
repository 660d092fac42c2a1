// Restricts a sandbox worker as a native one is restricted: no network, no storage and no writes.
//
// This stops accidents and pasted code. The learner owns the browser, so it is no security boundary.

const BLOCKED_GLOBALS = [
  "fetch", "XMLHttpRequest", "WebSocket", "WebSocketStream", "WebTransport", "EventSource", "FontFace",
  "importScripts", "Worker", "BroadcastChannel", "Notification", "indexedDB", "caches", "navigator",
];
const WASM_PAGE_BYTES = 2 ** 16;

export function removeBrowserAccess() {
  for (let owner = globalThis; owner; owner = Object.getPrototypeOf(owner)) {
    for (const name of BLOCKED_GLOBALS) {
      delete owner[name];
    }
  }
}

// Make the files of `pyodide` read-only, and return the controls of that and of its memory limit.
export function restrictInterpreter(pyodide) {
  const {FS, ERRNO_CODES, _module: module} = pyodide;
  let isWritable = false;
  let maxMemoryBytes = Infinity;

  FS.nodePermissions = (node, permissions) => {
    const isDenied = permissions.includes("w") && !isWritable && !FS.isChrdev(node.mode);
    return isDenied ? ERRNO_CODES.EACCES : 0;
  };
  const growMemory = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pageCount) {
    if (this.buffer.byteLength + pageCount * WASM_PAGE_BYTES > maxMemoryBytes) {
      throw new RangeError(`The memory would exceed ${maxMemoryBytes} bytes.`);  // A MemoryError in Python.
    }
    return growMemory.call(this, pageCount);
  };

  return {
    // Let Python allocate `byteCount` more than it has so far.
    limitMemory(byteCount) {
      maxMemoryBytes = module._sbrk(0) + byteCount;
    },
    allowWrites(callback) {
      isWritable = true;
      try {
        callback();
      } finally {
        isWritable = false;
      }
    },
  };
}
