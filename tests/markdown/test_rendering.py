"""Rendering untrusted Markdown and LaTeX."""

import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup

from grader.markdown.rendering import render_markdown, render_passages
from grader.models.written_work import Image, Passage


def parse_markdown(text):
    return BeautifulSoup(render_markdown(text), "html.parser")


@pytest.mark.parametrize(
    ("text", "is_display"),
    [
        ("$x^2$", False),
        ("$ x^2 $", False),
        ("$2x^2$", False),
        (r"\(x^2\)", False),
        (r"\\(x^2\\)", False),
        ("$5 for $x^2$", False),
        ("| a |\n|---|\n| $|x^2|$ |", False),
        ("So $$x^2$$ holds", True),
        ("So\n$$\nx^2\n=\ny\n- 1\n$$", True),
        ("> $$x^2\n> + 1$$", True),
        (r"\[x^2\]", True),
        ("```math\nx^2\n```", True),
        (r"\begin{align} y &= x^2 \\[2pt] &= 1 \label{a} \end{align}", True),
        (r"\begin{equation}\begin{aligned} y &= x^2 \end{aligned}\end{equation}", True),
    ],
)
def test_formula_becomes_mathml(text, is_display):
    (formula,) = parse_markdown(text).select("math")
    assert formula.msup.get_text() == "x2"
    assert formula.has_attr("display") == is_display


@pytest.mark.parametrize(
    ("latex", "expected_text"),
    [
        (r"\mathbf{Xw} + \boldsymbol{\beta}", "𝐗𝐰+𝜷"),
        (r"\mathbb{R} \mathcal{L}", "ℝℒ"),
        (r"a \not= b", "a≠b"),
        ("x = 50% + 1", "x=50%+1"),
        (r"\text{<b>&lt;}", "<b>&lt;"),
    ],
)
def test_formula_has_its_symbols(latex, expected_text):
    assert parse_markdown(f"${latex}$").math.get_text() == expected_text


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6.",
        "From $5-$6, or 5$ and 6$.",
        r"$\frac{1}{$",
        r"$\frac{1}$",
        r"$\unknown x$",
        r"$\href{https://example.com}{x}$",
        r"$\style{position:fixed}{x}$",
        r"$\def\a{\a\a}\a$",
        "<script>alert(1)</script>",
        "<b>unclosed",
        '<b id="main">x</b>',
        "<!-- hidden -->",
        "[1]: https://example.com",
        "> " * 30 + "deep",
    ],
)
def test_text_that_is_not_rendered_stays_visible(text):
    assert parse_markdown(text).get_text().strip() == text


@pytest.mark.parametrize("text", ["`$x$`", "```\n$x$\n```", "    $x$"])
def test_code_is_not_a_formula(text):
    assert parse_markdown(text).code.get_text().strip() == "$x$"


def test_link_shows_its_address():
    assert render_markdown("[a](javascript:b)") == "<p>a (javascript:b)</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "![a](https://example.com/a.png)",
        "![a](data:image/svg+xml;base64,AAAA)",
        "<img src=x onerror=alert(1)>",
        "```primary\nx\n```",
        r"$\class{primary}{x}$",
        r"$a \hspace{999em} \kern{-99em} \raise{99em}{b} \Huge \color{white} \rlap{c}$",
        r"$\text{</math><img src=x>} \colorbox{red}{x} \genfrac(){99em}{0}{a}{b}$",
    ],
)
def test_text_cannot_set_an_attribute(text):
    elements = parse_markdown(text).find_all(True)
    values = {str(value) for element in elements for value in element.attrs.values()}
    assert values <= {"['prose-inline']", "['prose-latex']", "2.047em", "0", "true"}


@pytest.mark.parametrize("unit", ["![", "\\(", "\\\\[", "\\begin{a}", "`a``", "$x^{", "|a"])
def test_pathological_text_is_rendered_quickly(unit):
    render_markdown("$x$")
    start_seconds = time.process_time()
    render_markdown(unit * (20_000 // len(unit)))
    assert time.process_time() - start_seconds < 2


def test_short_table_rows_are_not_padded_without_limit():
    text = "|a" * 200 + "\n" + "|-" * 200 + "\nb" * 200
    assert len(render_markdown(text)) < 2 * len(text)


def test_literal_passage_is_escaped_and_followed_by_its_image():
    passage = Passage("*a* <b> $x$", (Image("image/png", b"x"),), is_markdown=False)
    document = BeautifulSoup(render_passages([passage]), "html.parser")
    assert document.p.get_text() == passage.text
    assert document.img["src"] == "data:image/png;base64,eA=="


def test_libraries_are_not_imported_until_there_is_text():
    code = (
        "import sys; from grader.markdown.rendering import render_markdown; "
        "render_markdown(''); "
        "sys.exit('markdown_it' in sys.modules or 'latex2mathml' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
