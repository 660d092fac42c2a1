"""Calls the page's service natively, as the page does."""

import json
import re

from grader.browser.service import Service
from tests.helpers import ROOT

LOSS_PATH = "exercises/ex01_loss.py"
DESCENT_PATH = "exercises/ex02_descent.py"
PLOTS_PATH = "exercises/ex06_plots.py"


def read_page_files(directory):
    """Return the `files` of a page whose editors have the scripts in `directory`."""
    paths = sorted(directory.glob("ex*.py"))
    return {f"exercises/{path.name}": path.read_text("utf-8") for path in paths}


STUB_FILES = read_page_files(ROOT / "exercises")
SOLVED_FILES = read_page_files(ROOT / "solutions")


class ServiceClient:
    def __init__(self, key, sandbox):
        self.key = key
        self._service = Service(key, sandbox)

    def call(self, method, **parameters):
        return json.loads(self._service.handle_request(method, json.dumps(parameters)))

    def check(self, files, exercise, should_search=False):
        """Return the results of `exercise`, by name."""
        reply = self.call("check", files=files, exercise=exercise, shouldSearch=should_search)
        return {result["name"]: result for result in reply["results"]}


def get_underlined_texts(files, underlines):
    """Return the text of each of `underlines`, as JavaScript would slice it."""
    texts = []
    for underline in underlines:
        line = re.split(r"\r?\n", files[underline["path"]])[underline["line"] - 1]
        code_units = line.encode("utf-16-le", "surrogatepass")
        texts.append(code_units[2 * underline["start"] : 2 * underline["end"]].decode("utf-16-le"))
    return texts
