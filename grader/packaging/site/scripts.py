"""Bundles the site's JavaScript and CSS with esbuild."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from grader.packaging.site.assets import Assets
from grader.packaging.site.node import WEB_DIRECTORY, create_node_project, run_node
from grader.paths import PACKAGE_DIRECTORY

_BUNDLER_NAME = "bundle_scripts.js"
_ENTRY_POINTS = ("src/main.js", "src/engine_worker.js", "src/sandbox_worker.js")
# The files in reporting/templates/ that src/ imports, as "templates/NAME".
_TEMPLATE_NAMES = ("design.css", "prose.css", "elements.js")
_NPM_INPUT_PATTERN = re.compile(r"^\.\./node_modules/((?:@[^/]+/)?[^/]+)/")


class ScriptBundle(NamedTuple):
    """The URLs of the bundled entry points, and the npm packages that they contain."""

    script_url: str
    style_url: str
    engine_worker_url: str
    sandbox_worker_url: str
    package_names: list[str]


def bundle_scripts(npm_directory: Path, assets: Assets) -> ScriptBundle:
    """Bundle grader/web/src/ with the packages in `npm_directory`, and add it to `assets`."""
    source_paths = [WEB_DIRECTORY / _BUNDLER_NAME, *WEB_DIRECTORY.glob("src/**/*.*")]
    files = {path.relative_to(WEB_DIRECTORY).as_posix(): path.read_bytes() for path in source_paths}
    for name in _TEMPLATE_NAMES:
        template_path = PACKAGE_DIRECTORY / "reporting" / "templates" / name
        files[f"node_modules/templates/{name}"] = template_path.read_bytes()
    with create_node_project(npm_directory, files) as directory:
        run_node([_BUNDLER_NAME, *_ENTRY_POINTS], directory)
        metafile = json.loads((directory / "metafile.json").read_bytes())
        url_by_output = {
            output: assets.add_hashed_file(Path(output).name, (directory / output).read_bytes())
            for output in metafile["outputs"]
        }
    output_by_entry_point = {
        details.get("entryPoint"): output for output, details in metafile["outputs"].items()
    }
    main, engine_worker, sandbox_worker = (output_by_entry_point[each] for each in _ENTRY_POINTS)
    package_matches = map(_NPM_INPUT_PATTERN.match, metafile["inputs"])
    return ScriptBundle(
        script_url=url_by_output[main],
        style_url=url_by_output[metafile["outputs"][main]["cssBundle"]],
        engine_worker_url=url_by_output[engine_worker],
        sandbox_worker_url=url_by_output[sandbox_worker],
        package_names=sorted({match[1] for match in package_matches if match}),
    )
