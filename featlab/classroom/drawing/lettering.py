"""Text as small images. Setting type is matplotlib's slowest step, so each string is set once."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, fontManager

from featlab.validation import Array

_CHINESE_FONTS = (
    "Noto Sans CJK TC",
    "Noto Sans CJK JP",
    "Microsoft JhengHei",
    "PingFang TC",
    "Heiti TC",
)


@cache
def _font(size: int, bold: bool) -> FontProperties:
    installed = set(fontManager.get_font_names())
    families = ["DejaVu Sans", *[name for name in _CHINESE_FONTS if name in installed][:1]]
    return FontProperties(family=families, size=size, weight="bold" if bold else "normal")


@lru_cache(maxsize=2048)
def _word(word: str, size: int, bold: bool) -> Array:
    """The coverage, 0 to 255, of one word on a line of fixed height."""
    renderer = RendererAgg((len(word) + 1) * round(1.2 * size), round(1.35 * size), dpi=72)
    renderer.draw_text(renderer.new_gc(), 1, size, word, _font(size, bold), 0, ismath=False)
    coverage = np.asarray(renderer.buffer_rgba())[..., 3]
    inked = np.flatnonzero(coverage.any(axis=0))
    return coverage[:, : inked[-1] + 1 if inked.size else 0].copy()


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, bold: bool = False) -> Array:
    """The coverage of one line of plain text. In "t = 102" only the new number has to be set."""
    space = np.zeros((round(1.35 * size), round(0.33 * size)), np.uint8)
    pieces = [part for word in text.split(" ") for part in (space, _word(word, size, bold))]
    return np.hstack(pieces[1:])


def width(text: str, size: int, bold: bool = False) -> int:
    return lettering(text, size, bold).shape[1]


def wrap(text: str, size: int, room: float) -> list[str]:
    """The lines of a paragraph, each no wider than `room` pixels unless it is a single word."""
    lines: list[str] = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        lines.append(first)
        for word in words:
            if width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines
