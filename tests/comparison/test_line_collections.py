"""Plots that are drawn with a LineCollection."""

from tests.helpers import build_script, get_failed_functions

SEGMENTED_CURVE = """\
from matplotlib.collections import LineCollection
def plot_theta_history(history, ax):
    xy = np.array([(x, J(x)) for x in np.linspace(-1, 6, 3001)])
    ax.add_collection(LineCollection(np.stack([xy[:-1], xy[1:]], 1)))
    ax.scatter(history, [J(theta) for theta in history])"""


def test_many_segments_match_one_curve(grade_submission, answer_key):
    result = grade_submission(build_script(plot_theta_history=SEGMENTED_CURVE), answer_key)
    assert get_failed_functions(result) == []
