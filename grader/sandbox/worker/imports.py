"""Resolves a submission's imports, in the same way on a learner's machine and in batch grading."""

import builtins
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from grader.analysis.program import get_file_stem
from grader.models.call_result import CallError
from grader.models.submission import SourceFile
from grader.sandbox.protocol import MATPLOTLIB_MODULES, LoadRequest
from grader.sandbox.worker.environment import Environment, truncate_text
from grader.sandbox.worker.plotting.fake import MatplotlibProxy, NullObject

SOURCE_PATH_VARIABLE = "__source_path__"  # A global of each submitted module: its SourceFile.path.
# What a browser or a platform adds to a repeated file name, such as "-2" or " (1)".
_DUPLICATE_SUFFIX = re.compile(r"(-[\da-f-]+| ?\(\d+\))?")
_INTERNAL_MODULE_NAME = re.compile(r"(?<=['<])submission_\d+(?=['.])")
_MAX_PATH_CHARACTERS = 200
_MAX_MESSAGE_CHARACTERS = 400


def is_named_for_module(source: SourceFile, module_name: str) -> bool:
    """Return whether the stem of `source` is `module_name`, with or without a duplicate suffix."""
    stem = get_file_stem(source)
    if not stem.startswith(module_name):
        return False
    return _DUPLICATE_SUFFIX.fullmatch(stem.removeprefix(module_name)) is not None


def restore_module_names(
    description: CallError, error: BaseException, modules_by_path: Mapping[str, ModuleType]
) -> CallError:
    """Return the `description` of `error` with each submitted module named after its file.

    If `error` is about a name that such a module lacks, and its file shadows a module of the
    standard library, `shadowing_path` is set too.
    """
    path_by_internal_name = {
        vars(module).get("__name__"): path for path, module in modules_by_path.items()
    }
    internal_name = _INTERNAL_MODULE_NAME.search(description.message)
    if internal_name is None or internal_name[0] not in path_by_internal_name:
        return description
    path = path_by_internal_name[internal_name[0]]
    module_name = re.findall(r"\w*", get_file_stem(SourceFile(path, [])))[0]
    message = description.message.replace(internal_name[0], module_name)
    description = replace(description, message=truncate_text(message, _MAX_MESSAGE_CHARACTERS))
    if isinstance(error, AttributeError | ImportError) and module_name in sys.stdlib_module_names:
        return replace(description, shadowing_path=truncate_text(path, _MAX_PATH_CHARACTERS))
    return description


class HiddenPackageFinder:
    """A `sys.meta_path` finder that makes a package that confinement hides appear absent.

    A library that imports an optional package handles ModuleNotFoundError, not PermissionError.
    """

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is not None or name in sys.stdlib_module_names:
            return
        spec = PathFinder.find_spec(name)
        if spec and spec.origin:
            try:
                os.close(os.open(spec.origin, os.O_RDONLY))
            except PermissionError:
                raise ModuleNotFoundError(f"No module named {name!r} here", name=name) from None


class Importer:
    """The `__import__` of learner code. `load_module` runs a submitted file as a module."""

    def __init__(
        self,
        request: LoadRequest,
        environment: Environment,
        load_module: Callable[[SourceFile], ModuleType],
    ) -> None:
        self._sources = request.sources
        self._environment = environment
        self._load_module = load_module
        self._exercise_names = set(request.exercise_by_function.values())
        self._documented_packages = ("numpy", "matplotlib", *request.imports)
        # Matplotlib's documented way to set color cycles is the package cycler.
        self._allowed_packages = {*self._documented_packages, *MATPLOTLIB_MODULES, "cycler"}
        self._directory_names = {"exercises"}
        for source in request.sources:
            self._directory_names.update(source.path.split("/")[:-1])

    def __call__(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> object:
        importer_path = (globals or {}).get(SOURCE_PATH_VARIABLE, "")
        root_name = name.partition(".")[0]
        fake_matplotlib = self._environment.fake_matplotlib
        if root_name in MATPLOTLIB_MODULES and fake_matplotlib:
            return MatplotlibProxy(fake_matplotlib, name if fromlist else root_name)
        if root_name == "IPython":  # Apart from its debugger, it is used only for display.
            return self._environment.debugger if name.endswith(".debugger") else NullObject()
        if name in ("pdb", "ipdb") and not level:
            return self._environment.debugger
        if level or self._is_submitted_module(root_name, importer_path):
            module_name = name.rpartition(".")[2] if fromlist else root_name
            return self._import_submitted_module(module_name, importer_path)
        if root_name not in self._allowed_packages and root_name not in sys.stdlib_module_names:
            raise ModuleNotFoundError(
                f"No module named {root_name!r} here: a submission may import the standard "
                f"library, {', '.join(self._documented_packages)} and its own files"
            )
        return builtins.__import__(name, None, None, fromlist or (), 0)

    def _is_submitted_module(self, name: str, importer_path: str) -> bool:
        """A file shadows the standard library, but not an allowed package. A directory, neither."""
        if name in self._allowed_packages:
            return False
        if self._find_source(name, importer_path):
            return True
        return name in self._directory_names and name not in sys.stdlib_module_names

    def _find_source(self, module_name: str, importer_path: str) -> SourceFile | None:
        """Return the file that the file at `importer_path` gets for `module_name`.

        A script is preferred to a notebook, then a file in the same directory, and then the
        shortest path, so that an exact name is preferred to a duplicate's.
        """
        importer_directory = importer_path.rpartition("/")[0]

        def rank_source(source: SourceFile) -> tuple[bool, bool, int]:
            is_in_other_directory = source.path.rpartition("/")[0] != importer_directory
            return source.is_notebook, is_in_other_directory, len(source.path)

        candidates = [
            source
            for source in self._sources
            if is_named_for_module(source, module_name) and source.path != importer_path
        ]
        if candidates:
            return min(candidates, key=rank_source)
        if module_name in self._exercise_names:
            # Its functions may be in another file. LoadedSubmission adds them to this empty one.
            return SourceFile(f"{module_name}.py", [])
        return None

    def _import_submitted_module(self, name: str, importer_path: str) -> ModuleType:
        """Return the file or directory `name` as a module. `from . import x` has the name ""."""
        if source := self._find_source(name, importer_path):
            return self._load_module(source)
        if name and name not in self._directory_names:
            raise ModuleNotFoundError(f"No module named {name!r} in the submission")

        def import_submodule(attribute: str) -> ModuleType:
            if attribute in self._directory_names or self._find_source(attribute, importer_path):
                return self._import_submitted_module(attribute, importer_path)
            raise AttributeError(attribute)

        package = self._load_package(name)
        vars(package)["__getattr__"] = import_submodule
        return package

    def _load_package(self, directory_name: str) -> ModuleType:
        """Return the directory's `__init__.py` as a module, or an empty module if it has none."""
        for source in self._sources:
            if f"/{source.path}".endswith(f"/{directory_name}/__init__.py"):
                return self._load_module(source)
        return ModuleType(directory_name)
