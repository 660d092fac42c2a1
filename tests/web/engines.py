"""Sends the page's requests to the engine in Chromium, or to the same service natively."""

import json
import re
from contextlib import contextmanager

from grader.answer_key.serialization import encode_key
from grader.browser.service import Service
from tests.helpers import FUNCTION_NAMES, ROOT, build_script

_ENGINE_SCRIPT = ROOT / "grader" / "web" / "src" / "engine.js"
_START_ENGINE = """async () => {
    const html = await (await fetch("index.html")).text();
    const page = new DOMParser().parseFromString(html, "text/html");
    const {Engine} = await import("./engine.js");
    window.engine = new Engine(JSON.parse(page.getElementById("course-data").textContent).runtime);
    await engine.ready;
}"""
_DECIMAL_NUMBER = re.compile(r"-?\d+\.\d+(e[-+]\d+)?")


class BrowserEngine:
    """The Engine of the site at `site_url`, in an empty `page` beside the site's own."""

    def __init__(self, page, site_url):
        self.page = page
        page.on("console", lambda message: print(message.text))  # Shown if a test fails.
        page.route(
            f"{site_url}empty.html", lambda route: route.fulfill(body="", content_type="text/html")
        )
        page.route(f"{site_url}engine.js", lambda route: route.fulfill(path=_ENGINE_SCRIPT))
        page.goto(f"{site_url}empty.html")
        page.evaluate(_START_ENGINE)

    def call(self, method, **parameters):
        return self.page.evaluate("args => engine.call(...args)", [method, parameters])


class NativeEngine:
    def __init__(self, key, sandbox):
        self._service = Service(key, sandbox)

    def call(self, method, **parameters):
        return json.loads(self._service.handle_request(method, json.dumps(parameters)))


@contextmanager
def open_engine(browser, site_url, key=None):
    """Yield a BrowserEngine. It gets `key` in place of the site's, which saves building another."""
    with browser.new_context() as context:
        if key:
            context.route("**/*answer.key", lambda route: route.fulfill(body=encode_key(key)))
        yield BrowserEngine(context.new_page(), site_url)


def check_source(engine, exercise_name, source, should_search=False):
    """Return the results of an exercise by function name, if `source` is the only file."""
    files = {f"exercises/{exercise_name}.py": source}
    reply = engine.call("check", files=files, exercise=exercise_name, shouldSearch=should_search)
    return {result["name"]: result for result in reply["results"]}


def build_answer_source(answer):
    """Return a file with the solutions of the earlier functions, and then `answer`."""
    names = FUNCTION_NAMES[: FUNCTION_NAMES.index(answer.function) + 1]
    return "import math\n" + build_script(names, **{answer.function: answer.source})


def check_answer(engine, key, answer):
    """Return the result of `answer`, with the search."""
    source = build_answer_source(answer)
    exercise_name = key.get_function(answer.function).exercise
    return check_source(engine, exercise_name, source, should_search=True)[answer.function]


def summarize_result(result):
    """Return what must not depend on the platform. The last digits of a number may."""
    return {
        "status": result["status"],
        "score": result["score"],
        "verdict": _DECIMAL_NUMBER.sub("NUMBER", " ".join(result["sentences"][:1])),
        "first_hint": result["hints"][:1],
        "underlines": result["underlines"],
    }
