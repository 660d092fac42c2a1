"""The figures of the lessons. `python -m lesson_figures` writes them to exercises/figures/."""

import sys
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent

# The solutions import each other as top-level modules, so the figures import them the same way.
sys.path.insert(0, str(PROJECT_DIRECTORY / "solutions"))
