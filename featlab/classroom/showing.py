"""Still pictures and source listings for the lessons."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import Markdown
from numpy.typing import ArrayLike

from featlab.classroom.drawing.layout import WIDTH
from featlab.classroom.drawing.picture import Picture, tallest_row
from featlab.validation import as_numbers


def show(*images: ArrayLike, titles: Sequence[str] = (), **style: Any) -> Picture:
    """Images side by side, up to five to a row. `style` is passed on to `Panel.image`."""
    if not images:
        raise ValueError("Give show at least one image.")
    rows = -(-len(images) // 5)
    columns = -(-len(images) // rows)
    shapes = [as_numbers(image).shape for image in images]
    if any(len(shape) < 2 or shape[2:] not in ((), (3,), (4,)) for shape in shapes):
        raise ValueError(f"Each image must be 2-D, RGB or RGBA, but the shapes are {shapes}.")
    needed = 60 + round(max(high / wide for high, wide, *_ in shapes) * WIDTH / columns)
    picture = Picture([[1] * columns] * rows, min(needed, tallest_row(rows)))
    for index, image in enumerate(images):
        picture.panels[index].image(image, titles[index] if index < len(titles) else "", **style)
    return picture


def _listing(function: Callable[..., Any]) -> str:
    """The source, with its docstring cut to the first paragraph."""
    text = textwrap.dedent(inspect.getsource(inspect.unwrap(function)))
    definition = ast.parse(text).body[0]
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    lines = text.splitlines()
    if "\n\n" in (docstring := ast.get_docstring(definition) or ""):
        summary, place = docstring.split("\n\n")[0], definition.body[0]
        lines[place.lineno - 1 : place.end_lineno] = [textwrap.indent(f'"""{summary}"""', "    ")]
    return "\n".join(lines)


def source(*functions: Callable[..., Any]) -> Markdown:
    """The library's own source for these functions."""
    return Markdown("```python\n" + "\n\n\n".join(map(_listing, functions)) + "\n```")
