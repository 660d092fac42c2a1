"""Loading a submission outside the sandbox."""

import importlib
import pdb
import sys

from grader.models.submission import SourceFile
from grader.sandbox.protocol import LoadOptions, LoadRequest, PreloadModules
from grader.sandbox.worker.environment import UnconfinedEnvironment
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.loaded_submission import LoadedSubmission


def test_unconfined_code_has_the_real_output_and_debugger(monkeypatch, capsys):
    # Execution replaces both of these. The monkeypatch restores them after the test.
    monkeypatch.setattr(importlib, "import_module", importlib.import_module)
    monkeypatch.setitem(sys.modules, "submission_0", None)
    code = "import pdb\ndef loss():\n    print('called')\n    return pdb"
    request = LoadRequest(
        sources=[SourceFile("hw.py", [code])],
        exercise_by_function={"loss": "ex01"},
        history_variables={},
        imports=(),
        preload=PreloadModules(),
        skipped_spans=set(),
        references={},
        options=LoadOptions(),
    )
    execution = Execution(request, lambda span: None, UnconfinedEnvironment(pdb))
    assert LoadedSubmission(execution).functions["loss"]() is pdb
    assert capsys.readouterr().out == "called\n"
