// Starts Pyodide in the current worker, from files that have already been downloaded.

import {unzipSync} from "fflate";

import {createScriptUrl} from "./downloads.js";
import {enableBlocking} from "./promises.js";

// The ABI version must be that of the pinned Pyodide, or it does not start.
const EMPTY_LOCK_FILE = {info: {abi_version: "2026_0"}, packages: {}};

// `blobs` are from `downloadFiles`. Afterwards `fetch` returns only those, in this worker.
export async function startInterpreter(blobs, options = {}) {
  // Pyodide has no option for the contents of these two files.
  const blobByName = {"pyodide.asm.wasm": blobs.wasm, "python_stdlib.zip": blobs.stdlib};
  globalThis.fetch = async (url) => new Response(
    blobByName[String(url).split("/").at(-1)],
    {headers: {"Content-Type": "application/wasm"}},
  );
  const [loader, glue] = await Promise.all([blobs.loader, blobs.glue].map((blob) => import(createScriptUrl(blob))));
  const pyodide = await loader.loadPyodide({
    indexURL: `${location.origin}/`,  // It must be absolute, but is never requested.
    createPyodideModule: glue.default,
    lockFileContents: EMPTY_LOCK_FILE,
    jsglobals: {},
    env: {PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1"},
    fsInit: async (fileSystem, {sitePackages}) => unpackZip(fileSystem, await blobs.packages.bytes(), sitePackages),
    ...options,
  });
  enableBlocking(pyodide);
  return pyodide;
}

function unpackZip(fileSystem, zipBytes, directory) {
  for (const [name, content] of Object.entries(unzipSync(zipBytes))) {
    const path = `${directory}/${name}`;
    fileSystem.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    if (!name.endsWith("/")) {
      fileSystem.writeFile(path, content, {canOwn: true});
    }
  }
}
