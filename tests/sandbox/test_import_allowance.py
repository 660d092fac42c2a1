"""The time and memory of an allowed import are not charged to learner code, within a bound."""

import sys
from types import ModuleType

import pytest
from msgspec.structs import replace

from grader.models.answer_key import Limits
from grader.models.call_result import Resource
from grader.sandbox import sandbox as sandbox_module
from grader.sandbox.client import SandboxClient
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.protocol import CallRequest, LoadOptions
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.submodule_preloading import find_submodule_names, preload_submodules
from tests.helpers import build_submission

LIMITS = Limits(cpu_seconds=0.25, memory_mb=100, imports=("slow_package",))
SLOW_MODULE_SOURCE = """\
import mmap, time
BUFFER = mmap.mmap(-1, 150 * 2**20)
deadline = time.process_time() + 0.45
while time.process_time() < deadline:
    pass
"""


@pytest.fixture(scope="module", params=[True, False] if sys.platform == "linux" else [False])
def call_source(request, tmp_path_factory, core_key):
    """A function that returns the CallResult of J() in a source, on each kind of worker."""
    package = tmp_path_factory.mktemp("site") / "slow_package"
    package.mkdir()
    (package / "__init__.py").write_text("def load():\n    from . import second\n")
    (package / "first.py").write_text(SLOW_MODULE_SOURCE)
    (package / "second.py").write_text(SLOW_MODULE_SOURCE)
    (package / "endless.py").write_text("while True:\n    pass\n")
    key = replace(core_key, limits=LIMITS)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(package.parent)
        launcher = create_launcher(LIMITS.memory_mb, LIMITS.imports, use_fork_server=request.param)
        with Sandbox(LIMITS, ProcessBackend(LIMITS, launcher)) as sandbox:

            def call_source(source):
                client = SandboxClient(sandbox, key, build_submission(hw=source).sources)
                return client.send_request(LoadOptions(), CallRequest("J", [[]]), [1])[0]

            yield call_source


def test_imports_at_top_level_and_inside_a_library_are_not_charged(call_source):
    source = """\
from slow_package import first, load
def J():
    load()
    return len(first.BUFFER) + len(bytearray(50 * 2**20))
"""
    assert call_source(source).error is None


def test_code_after_an_import_is_charged(call_source):
    source = "def J():\n    import colorsys\n    while True: pass"
    assert call_source(source).error.resource == Resource.CPU


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, memory is only polled.")
@pytest.mark.parametrize("call_source", [True], indirect=True)
def test_memory_limit_holds_after_an_import(call_source):
    source = "def J():\n    import colorsys\n    bytes(150 * 2**20)"
    assert call_source(source).error.resource == Resource.MEMORY


def test_only_exported_submodules_are_preloaded(monkeypatch):
    source = "import library.__main__\nfrom library import linear, private\nimport other.linear"
    names = find_submodule_names(build_submission(hw=source).sources, ("library",))
    assert names == ("library.__main__", "library.linear", "library.private")
    loaded_names = []
    library = ModuleType("library")
    vars(library).update(__all__=["linear"], __getattr__=loaded_names.append)
    monkeypatch.setitem(sys.modules, "library", library)
    preload_submodules(names)
    assert loaded_names == ["linear"]


def test_uncharged_time_is_bounded(call_source, monkeypatch):
    monkeypatch.setattr(sandbox_module, "MAX_WORKER_SECONDS", 0.1)
    assert call_source("def J():\n    import slow_package.endless").error.resource == Resource.CPU
