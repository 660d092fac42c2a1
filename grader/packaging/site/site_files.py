"""Assembles the files of a site."""

import json
from typing import NamedTuple
from urllib.parse import quote

import jinja2

from grader.answer_key.serialization import encode_key
from grader.course import Course
from grader.escaping import escape_script_json
from grader.models.answer_key import AnswerKey
from grader.packaging.site.assets import ASSETS_DIRECTORY_NAME, Assets
from grader.packaging.site.build_cache import compute_digest
from grader.packaging.site.course_data import build_course_data
from grader.packaging.site.lesson_blocks import JsonObject
from grader.packaging.site.licenses import collect_licenses
from grader.packaging.site.node import WEB_DIRECTORY, install_npm_packages
from grader.packaging.site.output_directory import OFFLINE_WORKER_FILE_NAME, PAGE_FILE_NAME
from grader.packaging.site.runtime import build_runtime_files, compress_file
from grader.packaging.site.scripts import ScriptBundle, bundle_scripts
from grader.packaging.site.wheels import download_wheels

_LICENSES_FILE_NAME = "licenses.txt"


class Application(NamedTuple):
    """The part of a site that is the same for every course."""

    files: dict[str, bytes]  # By path.
    scripts: ScriptBundle
    runtime_files: dict[str, JsonObject]  # The URL and the size of each, by role.


def build_application() -> Application:
    """Return the scripts, Python and their licenses. Their packages are downloaded if needed."""
    npm_directory = install_npm_packages()
    wheel_paths = download_wheels()
    assets = Assets()
    scripts = bundle_scripts(npm_directory, assets)
    runtime_files = {
        role: _add_runtime_file(assets, f"{role}.bin", content)
        for role, content in build_runtime_files(npm_directory, wheel_paths).items()
    }
    files = assets.files | {
        _LICENSES_FILE_NAME: collect_licenses(npm_directory, scripts.package_names, wheel_paths),
        ".nojekyll": b"",  # Otherwise GitHub Pages omits names that start with an underscore.
    }
    return Application(files, scripts, runtime_files)


def build_site_files(application: Application, key: AnswerKey, course: Course) -> dict[str, bytes]:
    """Return every file of the site for `key`, by its relative POSIX path."""
    assets = Assets()
    course_data = build_course_data(key, course, assets)
    key_file = _add_runtime_file(assets, "answer.key", compress_file(encode_key(key)))
    course_data["runtime"] = {
        "engineWorkerUrl": application.scripts.engine_worker_url,
        "sandboxWorkerUrl": application.scripts.sandbox_worker_url,
        "files": application.runtime_files | {"key": key_file},
    }
    # The page has the hashed URL of every other file, so its hash identifies the whole build.
    build_id = compute_digest(_render_page(course_data, application.scripts))
    files = application.files | assets.files
    return files | {
        PAGE_FILE_NAME: _render_page(course_data | {"buildId": build_id}, application.scripts),
        OFFLINE_WORKER_FILE_NAME: render_offline_worker(build_id, list(files)),
    }


def _add_runtime_file(assets: Assets, name: str, compressed_content: bytes) -> JsonObject:
    return {"url": assets.add_file(name, compressed_content), "size": len(compressed_content)}


def _render_page(course_data: JsonObject, scripts: ScriptBundle) -> bytes:
    template = jinja2.Template(
        (WEB_DIRECTORY / PAGE_FILE_NAME).read_text("utf-8"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    course_json = json.dumps(course_data, ensure_ascii=False, separators=(",", ":"))
    page = template.render(
        title=course_data["title"],
        course_json=escape_script_json(course_json),
        script_url=scripts.script_url,
        style_url=scripts.style_url,
    )
    return page.encode()


def render_offline_worker(build_id: str, paths: list[str]) -> bytes:
    """Return the service worker, which caches the page of `build_id` and the assets in `paths`."""
    asset_urls = [quote(path) for path in paths if path.startswith(f"{ASSETS_DIRECTORY_NAME}/")]
    build = {"id": build_id, "assetUrls": asset_urls}
    source = (WEB_DIRECTORY / "src" / OFFLINE_WORKER_FILE_NAME).read_text("utf-8")
    return f"const BUILD = {json.dumps(build, indent=2)};\n\n{source}".encode()
