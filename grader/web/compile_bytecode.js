// Compiles the .py files in sources.zip with Pyodide, whose Python differs from that of the build.
// It writes bytecode.zip. The argument is the directory that the files have in the browser.

import {readFileSync, writeFileSync} from "node:fs";
import {loadPyodide} from "pyodide";

const pyodide = await loadPyodide();
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.globals.set("install_directory", process.argv[2]);
pyodide.runPython(`
import importlib.util, marshal, zipfile

header = importlib.util.MAGIC_NUMBER + bytes(12)  # Without a source, the timestamp is unused.
with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("bytecode.zip", "w") as bytecode:
    for name in sources.namelist():
        code = compile(sources.read(name), f"{install_directory}/{name}", "exec", optimize=0)
        bytecode.writestr(f"{name}c", header + marshal.dumps(code))
`);
writeFileSync("bytecode.zip", pyodide.FS.readFile("bytecode.zip"));
