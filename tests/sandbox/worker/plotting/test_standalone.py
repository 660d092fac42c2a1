"""The fake matplotlib of a browser's worker, compared with the real one."""

import json
import subprocess
import sys

import numpy as np
import pytest

from grader.sandbox.worker.plotting.fake import MatplotlibProxy, UnsupportedPlotCall
from grader.sandbox.worker.plotting.standalone import StandaloneMatplotlib
from tests.helpers import ROOT

SUPPORTED_CODE = [
    "(line,) = ax.plot([1, 2], [3, 4], color='slategray', mec='none', mew=2)",
    "first, second = ax.plot([1, 2], [[3, 5], [4, 6]], color=(0.1, 0.2, 0.3))",
    "ax.scatter(x=[1, 2], y=[3, 4], facecolors='none', edgecolors='crimson', linewidth=2)",
    "ax.figure.colorbar(ax.scatter([1, 2], [3, 4], c=[0, 1]), ax=ax, label='step')",
    "plt.colorbar(plt.scatter([1, 2], [3, 4]))",
    "ax.fill_between([1, 2], [3, 4], -1, alpha=0.1)",
    "ax.vlines([1, 2], 0, [3, 4], colors='gray', linestyles='dotted'); plt.hlines(1, 2, 3)",
    "ax.annotate('a', (1, 2), xytext=(8, 8), textcoords='offset points', arrowprops={})",
    "ax.annotate('', (1, 2), (3, 4), arrowprops={'arrowstyle': '->', 'lw': 2, 'alpha': 0.5})",
    "ax.annotate('', (1e200, np.inf), (3, 4), arrowprops={'arrowstyle': '->'})",
    "ax.text(0, 1, 'a', transform=ax.transAxes, va='top', fontsize='small')",
    "ax.set_xlim(1, 2); ax.plot(ax.get_xlim(), [3, 4])",
    "ax.set(aspect='equal', facecolor='whitesmoke', xticks=[1, 2]); plt.axis('equal')",
    "for color in plt.cm.viridis(np.linspace(0, 1, 2)): ax.plot([1, 2], color=color)",
    "ax.plot([1, 2], color=plt.get_cmap('OrRd')(0.5), label='a'); ax.legend(frameon=False)",
    "plt.sca(ax); plt.pause(0.1); plt.gcf().tight_layout(); plt.savefig('a.png')",
    "ax.plot([1, 2], [3])",
    "ax.scatter([1, 2], [3])",
    "ax.xlabel('a')",
    "ax.title('a')",
    "plt.set_title('a')",
]
# The real recorder patches matplotlib for its whole process.
REAL_MATPLOTLIB_SCRIPT = """\
import json
from grader.sandbox.worker.plotting.agg import get_agg_recorder
from tests.sandbox.worker.plotting.test_standalone import SUPPORTED_CODE, record_outcome
recorder = get_agg_recorder()
import matplotlib.pyplot as plt
print(json.dumps({code: record_outcome(recorder, plt, code) for code in SUPPORTED_CODE}))
"""


def record_outcome(recorder, plt, code):
    """Return the distinct lines and dots that `code` draws, or its error."""
    try:
        exec(code, {"np": np, "plt": plt, "ax": recorder.start_recording()})
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    groups = recorder.get_recorded_points()
    return [sorted({str(points.tolist()) for points in group}) for group in groups]


def record_fake_outcome(code):
    fake = StandaloneMatplotlib()
    return record_outcome(fake, MatplotlibProxy(fake, "matplotlib.pyplot"), code)


@pytest.fixture(scope="module")
def real_outcomes():
    command = [sys.executable, "-c", REAL_MATPLOTLIB_SCRIPT]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("code", SUPPORTED_CODE)
def test_outcome_equals_that_of_real_matplotlib(code, real_outcomes):
    assert record_fake_outcome(code) == real_outcomes[code]


@pytest.mark.parametrize(
    "code",
    [
        "ax.plot([1, 2], colour='red')",
        "ax.plot([1, 2])[0].set_data([1], [2])",
        "ax.fill_between([1, 2], [3])",
        "ax.figure.colorbar(None)",
        "plt.cm.viridis([0.1, 0.2])[0, :]",
    ],
)
def test_uncertain_call_requests_a_fallback(code):
    with pytest.raises(UnsupportedPlotCall):
        record_fake_outcome(code)
