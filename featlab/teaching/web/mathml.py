"""A Sphinx extension that writes formulas as MathML, which browsers show with no script or network."""

import html
import re
from typing import Any
from xml.etree import ElementTree

from docutils import nodes
from docutils.utils.math import MathError, latex2mathml
from sphinx.application import Sphinx
from sphinx.util import logging

_APPLY = "\N{FUNCTION APPLICATION}"
_TOKEN = r"(\\[A-Za-z]++|\w)"
# What JupyterLab takes, respelt for docutils, which reads \frac12 as having the one argument 12.
_RESPELLINGS = {
    rf"(\\[dt]?frac|\\binom) *{_TOKEN} *{_TOKEN}": r"\1{\2}{\3}",
    rf"(\\[dt]?frac|\\binom|\\sqrt) *{_TOKEN}": r"\1{\2}",
    r"(\\(?:bar|hat|tilde|vec|dot|overline) *(?:\{[^{}]*\}|\\[A-Za-z]+|\w))_": r"\1{}_",
    r"\\iff\b": r"\\Longleftrightarrow",
    r"\\implies\b": r"\\Longrightarrow",
    r"(?<=\d)°": r"\\text{°}",
    r"\\dots\b": r"\\ldots",
    r"(\\[bB]igg?)(?![A-Za-z])": r"\1l",
}


def _is_function(element: ElementTree.Element) -> bool:
    """Such as log, or log with a subscript."""
    name = element[0] if element.tag in ("msub", "msup") else element
    return name.tag == "mi" and len(name.text or "") > 1


def _space_like_tex(row: ElementTree.Element) -> None:
    """Browsers stretch every brace, space bars like plus signs, and run ln and det together."""
    row[:] = [child for child in row if child.text != _APPLY]
    for index, child in enumerate(row):
        if child.tag == "mo" and child.text in ("|", "‖", "/", "{", "}"):
            child.attrib |= {"lspace": "0", "rspace": "0"}
            is_left_or_right = row.tag == "mrow" and index in (0, len(row) - 1)
            if not (is_left_or_right or "minsize" in child.attrib):
                child.set("stretchy", "false")
        elif index and row.tag in ("math", "mrow", "mtd", "msqrt") and child.tag != "mo":
            before = row[index - 1]
            if _is_function(before) or (_is_function(child) and before.tag != "mo"):
                child.set("style", f"margin-left: .17em; {child.get('style', '')}")


def to_mathml(tex: str, block: bool) -> str:
    for pattern, respelt in _RESPELLINGS.items():
        tex = re.sub(pattern, respelt, tex)
    markup = latex2mathml.tex2mathml(tex, as_block=block).replace("&ApplyFunction;", _APPLY)
    formula = ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", markup))
    for row in list(formula.iter()):
        _space_like_tex(row)
    return ElementTree.tostring(formula, "unicode")


def _visit(translator: Any, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    try:
        markup = to_mathml(node.astext(), block)
    except MathError as error:
        logging.getLogger(__name__).warning("%s in %s", error, node.astext(), location=node)
        markup = html.escape(node.astext())
    translator.body.append(f'<div class="formula">{markup}</div>' if block else markup)
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_html_math_renderer("mathml", (_visit, None), (_visit, None))
    return {"parallel_read_safe": True}
