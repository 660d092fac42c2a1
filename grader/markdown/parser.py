"""Renders untrusted Markdown with markdown-it. Use `rendering`, which imports this on demand.

No attribute of the result contains the author's text, other than the base64 data of an image. As
in Jupyter, formulas are replaced by placeholders before parsing, so that a `|`, a `*` or a leading
`-` in one is not Markdown.
"""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from grader.markdown.mathml import MAX_FORMULA_LENGTH, convert_formula

_MAX_ADDRESS_LENGTH = 200
# These noncharacters cannot be written as character references.
_PLACEHOLDER_DELIMITERS = re.compile("[\ufdd0\ufdd1]")
_PLACEHOLDER = re.compile("\ufdd0(\\d+)\ufdd1")

_IN_PARAGRAPH = r"(?!\n[ ]*\n)"
_FORMULA_OR_CODE = re.compile(
    rf"""
      ^[ ]* (?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+) .*? (?:^[ ]*(?P=fence)[`~]*|\Z)
    | (?P<ticks>`++) (?: (?:{_IN_PARAGRAPH}.){{1,500}}? (?<!`)(?P=ticks)(?!`) )?
    | \$\$ (?P<dollars> (?:{_IN_PARAGRAPH}(?:\\.|[^\\$]|\$(?!\$)))++ ) \$\$
    | (?:\\\[|\\\\\[(?!\d))                                     # Not the row spacing "\\[2pt]".
      (?P<brackets> (?:{_IN_PARAGRAPH}(?!\\\\?\]|\\\\\[\D)(?:\\[^\[]|[^\\]))++ ) \\\\?\]
    | \\\\?\( (?P<parentheses> (?:{_IN_PARAGRAPH}(?!\\\\?[()]).)++ ) \\\\?\)
    | (?P<environment> \\begin\{{(?P<name>[a-zA-Z]+\*?)\}}
        (?:(?!\\begin\{{(?P=name)\}}).){{0,{MAX_FORMULA_LENGTH}}}? \\end\{{(?P=name)\}} )
    | (?! (?<=\d)\$[\s,.] )                                     # A price: "5$ or 6$".
      (?! \$\d[^$\\]*+\$\d )                                    # "$5 or $6"
      (?! \$[ ]?\d[\d.,]*+[kKM]?[,.;:)]?[ /][a-zA-Z]{{2}}[^$\\^_=+<>]*+\$ )  # "$5 for $x$"
      \$ (?P<dollar> (?:{_IN_PARAGRAPH}(?:\\.|[^\\$`]))++ ) \$
    | \\.
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_DISPLAY_GROUPS = ("dollars", "brackets", "environment")
_INLINE_GROUPS = ("parentheses", "dollar")

# The only raw HTML that is rendered: a line break, and a closed element with no attributes.
_SIMPLE_ELEMENT = re.compile(
    r"<br ?/?>|<(?P<tag>b|i|u|em|strong|sub|sup|code)>(?P<text>[^<>]*)</(?P=tag)>", re.IGNORECASE
)
_IMAGE_DATA_URI = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")

_Environment = dict[str, Any]  # markdown-it's state of one rendering.


def convert_markdown(text: str) -> str | None:
    """Return `text` as HTML, or None if its blocks are nested too deeply to parse."""
    text, formulas = extract_formulas(text)
    # Short rows are padded, so a small table could otherwise have a huge number of cells.
    parser = _build_parser(has_tables=_count_table_cells(text) <= len(text))
    tokens = parser.parse(text)
    if any(token.level >= parser.options["maxNesting"] - 1 for token in tokens):
        return None
    markup = parser.renderer.render(tokens, parser.options, {"formulas": formulas})
    return insert_formulas(markup, formulas)


def extract_formulas(text: str) -> tuple[str, list[re.Match[str]]]:
    """Return `text` with a placeholder for each of its formulas, and those formulas."""
    formulas: list[re.Match[str]] = []

    def replace_formula(match: re.Match[str]) -> str:
        if not any(match.group(*_DISPLAY_GROUPS, *_INLINE_GROUPS)):
            return match[0]
        formulas.append(match)
        return f"\ufdd0{len(formulas) - 1}\ufdd1"

    text = _FORMULA_OR_CODE.sub(replace_formula, _PLACEHOLDER_DELIMITERS.sub("\ufffd", text))
    return text, formulas


def insert_formulas(markup: str, formulas: list[re.Match[str]]) -> str:
    """Return `markup` with the MathML of one of `formulas` in place of each placeholder."""
    return _PLACEHOLDER.sub(lambda match: _render_formula(formulas[int(match[1])]), markup)


def _count_table_cells(text: str) -> int:
    """Return an upper bound on the cells of the tables in `text`."""
    blocks = [block.split("\n") for block in text.split("\n\n")]
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)


def _render_formula(match: re.Match[str]) -> str:
    """Return the MathML of a match of _FORMULA_OR_CODE, or else its source."""
    latex = next(filter(None, match.group(*_DISPLAY_GROUPS, *_INLINE_GROUPS)))
    if match.string.startswith(">", match.string.rfind("\n", 0, match.start()) + 1):
        latex = latex.replace("\n>", "\n")  # It is in a block quote.
    is_display = any(match.group(*_DISPLAY_GROUPS))
    mathml = convert_formula(latex, is_display)
    if mathml is None:
        return f'<code class="prose-latex">{escape(match[0])}</code>'
    return f'<span class="prose-{"display" if is_display else "inline"}">{mathml}</span>'


class FormulaRenderer(RendererHTML):
    """Renders the text of `extract_formulas`, given its formulas as env["formulas"].

    markdown-it calls the method that is named for a token's type.
    """

    def code_inline(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        return f"<code>{escape_source(tokens[index].content, env)}</code>"

    def code_block(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        return f"<pre><code>{escape_source(tokens[index].content, env)}</code></pre>\n"

    def fence(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        token = tokens[index]
        if token.info.strip() == "math" and (mathml := convert_formula(token.content, True)):
            return f'<p><span class="prose-display">{mathml}</span></p>\n'
        return self.code_block(tokens, index, _, env)

    def td_open(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        """Return the tag with its alignment as a class, since a page may forbid `style`."""
        token = tokens[index]
        alignment = str(token.attrs.get("style", "left")).removeprefix("text-align:")
        return f'<{token.tag} class="prose-{alignment}">'

    th_open = td_open


class _Renderer(FormulaRenderer):
    """Displays the addresses of links and images as text."""

    def link_open(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        env["link"] = tokens[index]
        return ""

    def link_close(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        return f" ({_format_address(env['link'], 'href', env)})"

    def image(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        token = tokens[index]
        description = escape_source(token.content, env)
        if _IMAGE_DATA_URI.fullmatch(address := str(token.attrs["src"])):
            return f'<img src="{address}" alt="{description}">'
        return f"[Image not included: {description} ({_format_address(token, 'src', env)})]"


def escape_source(text: str, environment: _Environment) -> str:
    """Return `text` escaped, with the source of a formula in place of each placeholder."""
    return escape(_PLACEHOLDER.sub(lambda match: environment["formulas"][int(match[1])][0], text))


def _format_address(token: Token, attribute: str, environment: _Environment) -> str:
    """Return the address in `attribute` of a link or an image, and its title, as escaped text."""
    address = str(token.attrs[attribute])
    if address.startswith("data:") and len(address) > _MAX_ADDRESS_LENGTH:
        address = address[:_MAX_ADDRESS_LENGTH] + "…"
    return escape_source(f"{address} {token.attrs.get('title', '')}".strip(), environment)


def _parse_simple_element(state: StateInline, is_silent: bool) -> bool:
    """Consume a match of _SIMPLE_ELEMENT at `state.pos`. Return whether there is one."""
    match = _SIMPLE_ELEMENT.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not is_silent:
        token = state.push("html_inline", "", 0)
        token.content = "<br>"
        if tag := match["tag"]:
            token.content = f"<{tag}>{escape(match['text'])}</{tag}>"
    state.pos = match.end()
    return True


class _Parser(MarkdownIt):
    """Keeps every address as it was typed, because an address is only displayed."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


@cache
def _build_parser(has_tables: bool) -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}, renderer_cls=_Renderer)
    # A link definition would be hidden, and could be repeated any number of times.
    parser.disable(["reference", "autolink"])
    parser.enable(["strikethrough", "table"] if has_tables else ["strikethrough"])
    parser.inline.ruler.before("html_inline", "simple_element", _parse_simple_element)
    return parser
