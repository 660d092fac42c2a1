"""What grading a submission produces, before any override is applied."""

from msgspec import Struct

from grader.models.grade import SubmissionResult
from grader.models.panel_image import PanelImage

_LEGACY_ALT_TEXT = "Your result, beside the expected one"


class GradingResult(Struct):
    """A worker's reply, and an entry of the result cache."""

    result: SubmissionResult
    # By the name of a failed function. In a result that release 0.2.0 stored, a value is one SVG.
    plots: dict[str, list[PanelImage] | str] = {}
    fault: str = ""  # If not empty, the grader itself failed, and `result` is not a grade.

    def get_panel_images(self) -> dict[str, list[PanelImage]]:
        """Return `plots`, with each value in the current format."""
        return {
            name: [PanelImage(images, _LEGACY_ALT_TEXT)] if isinstance(images, str) else images
            for name, images in self.plots.items()
        }


def build_empty_result(fault: str = "") -> GradingResult:
    """Return the result of a learner for whom no function was graded."""
    return GradingResult(SubmissionResult(0, 0, {}), fault=fault)
