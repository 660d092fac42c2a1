"""Converts an untrusted LaTeX formula to MathML Core, which browsers display without a script.

latex2mathml does not escape text, and copies sizes, colors and addresses to attributes. So its
element tree is serialized here, with only the elements and the attribute values that are listed.
"""

import html
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from grader.escaping import escape_control_characters

MAX_FORMULA_LENGTH = 5000
_MAX_ELEMENT_DEPTH = 60

# Macros can expand exponentially, and the other commands would hide their arguments.
_UNSUPPORTED_COMMAND = re.compile(
    r"\\(def|newcommand|newenvironment|DeclareMathOperator|href|style|class|rule|unicode)"
)
# (pattern, replacement), for what latex2mathml does not support or would drop.
_LATEX_REWRITES = (
    (r"(?<!\\)%", r"\\%"),
    (r"\\label\{[^{}]*\}|\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\no(?:number|tag)\b", ""),
    (r"\\begin\{align(?:ed)?at\*?\}\{\d+\}", r"\\begin{align*}"),
    (r"\\(begin|end)\{(?:(?:fl)?align(?:ed)?(?:at)?|eqnarray|split)\*?\}", r"\\\1{align*}"),
    (r"\\(begin|end)\{(?:gather(?:ed)?|multline)\*?\}", r"\\\1{matrix}"),
    (r"\\\\\[[-\d. ]+[a-z]{2}\]", r"\\\\"),  # The extra space after a row.
    (r":=", r"\\coloneqq "),
    (r"\\not *=", r"\\neq "),
    (r"\\text(?=\{[^{}$]*\$)", r"\\hbox"),  # Only \hbox can contain a formula.
    (r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}"),
)
_ENVIRONMENT_NAME = re.compile(r"\\begin\s*\{([^{}]*)\}")
_SUPPORTED_ENVIRONMENT = re.compile(r"(?:[pbBvV]|small)?matrix\*?|align\*|array|cases")
_CHARACTER_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")

_TOKEN_TAGS = ("mi", "mn", "mo", "mtext")
_CONTAINER_TAGS = "math mrow mstyle mspace msqrt mphantom menclose mtable mtr mtd".split()
_CHILD_COUNT_BY_TAG = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_BOOLEAN = "true|false"
_SMALL_LENGTH = r"[0-2](\.\d{1,4})?em"
_VALUE_PATTERN_BY_ATTRIBUTE = {
    **dict.fromkeys(("accent", "displaystyle", "largeop", "movablelimits", "stretchy"), _BOOLEAN),
    **dict.fromkeys(("width", "minsize", "maxsize", "lspace", "rspace"), _SMALL_LENGTH),
    "columnalign": "left|center|right",
    "display": "block",
    "form": "prefix|infix|postfix",
    "linethickness": "0",
    "mathvariant": "normal",
    "notation": "box|(up|down)diagonalstrike( downdiagonalstrike)?",
    "scriptlevel": "[01]",
}
# The letters that Unicode had before its mathematical alphabets use these names.
_LETTERLIKE_STYLE_NAMES = {"FRAKTUR": "BLACK-LETTER"}
_ALPHANUMERIC_NAME_NOISE = re.compile(r"^(LATIN|GREEK) (LUNATE )?|LETTER ")
# LaTeX stretches these only after \left or \right, which also set `fence`.
_BRACKETS = "|‖∥∣⟨⟩⌊⌋⌈⌉/"
_SIGNS = set("+−-±")
_SYMBOLS_BEFORE_OPERAND = set("([{,=<>≤≥≈≠→←×·⋅/")
_FUNCTION_NAME = re.compile("[A-Za-z]{2,}")


class _ConversionError(Exception):
    """The formula is invalid, or has no safe equivalent in MathML Core."""


@lru_cache(maxsize=4096)
def convert_formula(latex: str, is_display: bool) -> str | None:
    """Return a `math` element for `latex`, or None if it cannot be converted."""
    if len(latex) > MAX_FORMULA_LENGTH or _UNSUPPORTED_COMMAND.search(latex):
        return None
    for pattern, replacement in _LATEX_REWRITES:
        latex = re.sub(pattern, replacement, latex)
    environment_names = _ENVIRONMENT_NAME.findall(latex)
    if not all(map(_SUPPORTED_ENVIRONMENT.fullmatch, environment_names)):
        return None
    unescaped_latex = re.sub(r"\\.", "", latex)
    if unescaped_latex.count("{") != unescaped_latex.count("}"):
        return None
    if "\\\\" in latex and not environment_names and r"\substack" not in latex:
        environment_name = "align*" if "&" in unescaped_latex else "matrix"
        latex = rf"\begin{{{environment_name}}}{latex}\end{{{environment_name}}}"
    try:
        root = convert_to_element(latex, display="block" if is_display else "inline")
        return _serialize_element(root, depth=0)
    except Exception:  # latex2mathml has no single exception type for an invalid formula.
        return None


def _serialize_element(element: Element, depth: int) -> str:
    """Return the markup of `element` and its descendants, or raise _ConversionError."""
    if depth > _MAX_ELEMENT_DEPTH:
        raise _ConversionError
    if element.tag in _TOKEN_TAGS and not len(element):
        return _serialize_token(element)
    if _CHILD_COUNT_BY_TAG.get(element.tag, len(element)) != len(element):
        raise _ConversionError
    _mark_unary_operators(element)
    content = "".join(_serialize_element(child, depth + 1) for child in element)
    if element.text:
        raise _ConversionError
    if element.tag not in _CONTAINER_TAGS and element.tag not in _CHILD_COUNT_BY_TAG:
        return f"<mrow>{content}</mrow>"
    attributes = dict(element.attrib)
    if element.tag == "mover" and element[1].tag == "mo" and element[0].tag != "mo":
        attributes["accent"] = "true"
    return _format_element(element.tag, attributes, content)


def _mark_unary_operators(row: Element) -> None:
    """Remove the space around a sign in `row` that follows a relation or an opening bracket."""
    for previous, child in pairwise(row):
        if _get_text(child) in _SIGNS and _get_text(previous) in _SYMBOLS_BEFORE_OPERAND:
            child.set("form", "prefix")


def _get_text(element: Element) -> str:
    """Return the text of `element`, in which latex2mathml writes symbols as references."""
    return _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), element.text or "")


def _serialize_token(element: Element) -> str:
    """Return the markup of an identifier, a number, an operator or text."""
    tag = element.tag
    attributes = dict(element.attrib)
    if tag != "mtext" and re.match(r"\\.", element.text or ""):  # An unknown command.
        raise _ConversionError
    text = _get_text(element)
    if tag != "mtext" and _FUNCTION_NAME.fullmatch(text):
        tag = "mo"  # Only an operator can have space around it, as in "log x".
        attributes.update(lspace="0.1em", rspace="0.15em")
    if tag == "mi" and len(text) == 1 and unicodedata.category(text) == "Sm":
        attributes.setdefault("mathvariant", "normal")  # Nabla and infinity are upright.
    if tag == "mo" and text in _BRACKETS and "fence" not in attributes:
        attributes.setdefault("stretchy", "true" if "minsize" in attributes else "false")
        if text != "∣":  # That one is the relation \mid.
            attributes.update(lspace="0em", rspace="0em")
    if (variant := attributes.get("mathvariant", "normal")) != "normal":
        text = "".join(_apply_math_variant(character, variant) for character in text)
    return _format_element(tag, attributes, html.escape(escape_control_characters(text)))


def _format_element(tag: str, attributes: dict[str, str], content: str) -> str:
    """Return an element with the markup `content`, and those `attributes` that are allowed."""
    allowed_attributes = "".join(
        f' {name}="{value}"'
        for name, value in attributes.items()
        if name in _VALUE_PATTERN_BY_ATTRIBUTE
        and re.fullmatch(_VALUE_PATTERN_BY_ATTRIBUTE[name], value)
    )
    return f"<{tag}{allowed_attributes}>{content}</{tag}>"


def _apply_math_variant(character: str, variant: str) -> str:
    """Return the form of `character` in a `variant` such as "bold", if Unicode has one.

    MathML Core has no `mathvariant` but "normal".
    """
    style = variant.upper().replace("-ITALIC", " ITALIC")
    name = _ALPHANUMERIC_NAME_NOISE.sub("", unicodedata.name(character, ""))
    for prefix in (f"MATHEMATICAL {style}", _LETTERLIKE_STYLE_NAMES.get(style, style)):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return character
