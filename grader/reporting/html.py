"""Loads the Jinja templates in templates/, and defines their globals and filters.

HTML and SVG templates escape every value, so a learner's text is never interpreted as markup.
"""

import base64
import hashlib
import math
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2
import numpy as np
from markupsafe import Markup, escape

from grader.models.grade import round_points
from grader.models.panel_image import PanelImage
from grader.paths import get_cache_directory
from grader.reporting import drawing, function_feedback
from grader.reporting.plot_layout import Panel
from grader.reporting.syntax_highlighting import render_listing
from grader.scoring import build_score_breakdown

_DIGEST_LENGTH = 16  # In hexadecimal digits.
# On a phone, JupyterLab's output is 250 px wide, with 20 px of padding that an image can use.
_IMAGE_TAG = Markup(
    '<img src="data:image/svg+xml;base64,{}" alt="{}" '
    'style="min-width:270px;max-width:100%;vertical-align:top">'
)


@cache
def get_template(name: str) -> jinja2.Template:
    """Return the template at the path `name`, relative to templates/."""
    return _get_environment().get_template(name)


@cache
def compute_template_digest() -> str:
    """Return a hash of the templates, of this module, and of Jinja's version."""
    paths = [Path(__file__), *sorted(Path(__file__).with_name("templates").rglob("*.*"))]
    digest = hashlib.sha256(jinja2.__version__.encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:_DIGEST_LENGTH]


def enable_bytecode_cache() -> None:
    """Keep compiled templates in the user's cache directory, if that is writable."""
    directory = get_cache_directory() / "templates" / compute_template_digest()
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    is_writable = os.access(directory, os.W_OK)
    _get_environment().bytecode_cache = (
        jinja2.FileSystemBytecodeCache(str(directory)) if is_writable else None
    )


def render_svg(panels: list[Panel]) -> str:
    """Return an SVG image of `panels`, side by side."""
    return get_template("picture.svg").render(
        panels=panels,
        panel_width=drawing.PANEL_WIDTH,
        axes_left=drawing.AXES_LEFT,
        font_size=drawing.FONT_SIZE,
        text_color=drawing.TEXT_COLOR,
    )


def render_panel_images(panels: list[Panel]) -> list[PanelImage]:
    return [PanelImage(render_svg([panel]), panel.description) for panel in panels]


def render_image_tags(images: list[PanelImage]) -> Markup:
    """Return HTML in which `images` are side by side if they fit, and otherwise stacked."""
    return Markup(" ").join(
        _IMAGE_TAG.format(base64.b64encode(image.svg.encode()).decode(), image.alt_text)
        for image in images
    )


def render_code_spans(message: str) -> Markup:
    """Return `message` as HTML, with a code element for each quotation in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message)))


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.reporting"),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        function_feedback=function_feedback,
        build_score_breakdown=build_score_breakdown,
        render_template=lambda name: get_template(name).render(),
    )
    environment.filters.update(
        render_listing=render_listing,
        render_code_spans=render_code_spans,
        round_points=round_points,
        render_image_tags=render_image_tags,
        format_line_path=_format_line_path,
        format_dots_path=_format_dots_path,
        sha256=_compute_csp_hash,
    )
    environment.tests.update(
        line=lambda shape: isinstance(shape, drawing.Line),
        polygon=lambda shape: isinstance(shape, drawing.Polygon),
    )
    return environment


def _compute_csp_hash(script: str) -> str:
    """Return the base64 SHA-256 digest by which a Content-Security-Policy allows `script`."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _format_line_path(xy: np.ndarray) -> str:
    """Return SVG path data that connects the points `xy`, with a break at each nan."""
    commands = []
    command = "M"
    for x, y in xy.round(1).tolist():
        if math.isnan(x) or math.isnan(y):
            command = "M"
        else:
            commands.append(f"{command}{x} {y}")
            command = "L"
    return "".join(commands)


def _format_dots_path(xy: np.ndarray) -> str:
    """Return SVG path data with a zero-length line, which line caps make a dot, at each point."""
    return "".join(f"M{x} {y}h0" for x, y in xy.round(1).tolist())
