// Bundles the entry points in src/, which are the arguments, into dist/.

import {writeFileSync} from "node:fs";
import {build} from "esbuild";

const {metafile} = await build({
  entryPoints: process.argv.slice(2),
  outdir: "dist",
  entryNames: "[name]-[hash]",
  assetNames: "[name]-[hash]",
  loader: {".woff2": "file"},
  format: "esm",
  bundle: true,
  minify: true,
  metafile: true,
});
writeFileSync("metafile.json", JSON.stringify(metafile));
