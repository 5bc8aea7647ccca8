"""Recognising an outline: by a grammar over its chain code, or by a stored model (lesson 12)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from featlab.shape.boundary import trace_boundary
from featlab.shape.chains import chain_text
from featlab.shape.fourier import resample_outline
from featlab.shape.outline_points import from_complex, to_complex
from featlab.validation import ComplexArray, FloatArray

MAX_WORK = 2_000_000
OUTLINE_POINTS = 256

SHAPE_GRAMMAR = """\
Shape     -> Rectangle | Triangle | House
Rectangle -> Right Up Left Down
Triangle  -> Right Roof
House     -> Right Walls
Walls     -> 2 Walls 6 | 2 Roof 6
Roof      -> 3 Roof 5 | 3 5
Right     -> Right 0 | 0
Up        -> Up 2 | 2
Left      -> Left 4 | 4
Down      -> Down 6 | 6"""


class Span(NamedTuple):
    """A node of a parse tree: `symbol` accounts for code[start:stop]."""

    depth: int
    symbol: str
    start: int
    stop: int


@dataclass(frozen=True, repr=False)
class Parse:
    """True if the grammar makes the whole code. `spans` is then a parse tree, parents first.

    A symbol directly inside itself is listed once, so that a run of 40 steps is one span. `read`
    digits fitted the grammar, and one of `expected` could come next.
    """

    code: str
    spans: tuple[Span, ...]
    read: int
    expected: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __repr__(self) -> str:
        if self:
            return "\n".join(
                f"{'  ' * s.depth}{s.symbol}: {self.code[s.start : s.stop]}" for s in self.spans
            )
        found = self.code[self.read : self.read + 1] or "the end"
        wanted = " or ".join(self.expected) or "the end"
        return f"No parse: after {self.read} digits, expected {wanted} but found {found}."


class Item(NamedTuple):
    """A rule in progress since `start`, which still needs the symbols in `rest`."""

    symbol: str
    rest: tuple[str, ...]
    start: int


# The items that finished an item's named parts, each with the place where it did.
type Parts = tuple[tuple[Item, int], ...]
type Column = dict[Item, Parts]


class Grammar:
    """Lines of `Name -> parts | other parts`. The first name stands for the whole code.

    A part is a single digit (a to f for 10 to 15), or a name that starts with a capital letter.

    >>> roof = Grammar("Roof -> 3 Roof 5 | 3 5")
    >>> roof.parse("3355")
    Roof: 3355
    >>> roof.parse("335")
    No parse: after 3 digits, expected 5 but found the end.
    """

    def __init__(self, text: str = SHAPE_GRAMMAR) -> None:
        if not isinstance(text, str):
            raise TypeError("Give the grammar as one string, with a line for each name.")
        self.rules: dict[str, list[tuple[str, ...]]] = {}
        for line in filter(str.strip, text.splitlines()):
            name, _, right = (part.strip() for part in line.replace("→", "->").partition("->"))
            options = [tuple(option.split()) for option in right.split("|")]
            if not (name.isidentifier() and name[0].isupper() and all(options)):
                raise ValueError(
                    f"Cannot read '{line.strip()}'. Write one capitalised name, an arrow, and "
                    "options that are not empty, as in 'Right -> Right 0 | 0'."
                )
            self.rules.setdefault(name, []).extend(options)
        if not self.rules:
            raise ValueError("The grammar is empty. Give at least one line, such as 'Step -> 0 2'.")
        self.start = next(iter(self.rules))
        parts = {part for options in self.rules.values() for option in options for part in option}
        if unknown := parts - self.rules.keys() - set("0123456789abcdef"):
            raise ValueError(
                f"'{min(unknown)}' is neither a digit nor a name with a line of its own. "
                "Define it, or put spaces between its digits."
            )

    def __repr__(self) -> str:
        lines = ((name, " | ".join(map(" ".join, self.rules[name]))) for name in self.rules)
        return "\n".join(f"{name} -> {options}" for name, options in lines)

    def parse(self, code: ArrayLike, *, any_start: bool = False) -> Parse:
        """Earley's parser. With `any_start` the code is cyclic, and may start at any corner.

        A corner is where the digit changes. If no start fits, the result is the attempt that got furthest.
        """
        digits, work = chain_text(code), iter(range(MAX_WORK))
        corners = [i for i in range(len(digits)) if any_start and digits[i] != digits[i - 1]]
        furthest = Parse(digits, (), -1, ())
        for start in corners or [0]:
            attempt = self._parse(digits[start:] + digits[:start], work)
            if attempt:
                return attempt
            furthest = max(furthest, attempt, key=lambda parse: parse.read)
        return furthest

    def _parse(self, code: str, work: Iterator[int]) -> Parse:
        columns: list[Column] = []
        waiting: list[dict[str, list[Item]]] = []
        column: Column = {Item(self.start, option, 0): () for option in self.rules[self.start]}
        for read in range(len(code) + 1):
            columns.append(column)
            self._predict_and_complete(columns, waiting, work)
            scanned = waiting[read].get(code[read : read + 1], [])
            if not scanned:
                break
            column = {Item(i.symbol, i.rest[1:], i.start): column[i] for i in scanned}
        whole = Item(self.start, (), 0)
        spans = _spans(whole, columns) if read == len(code) and whole in column else ()
        return Parse(code, spans, read, tuple(sorted(waiting[read].keys() - self.rules.keys())))

    def _predict_and_complete(
        self, columns: list[Column], waiting: list[dict[str, list[Item]]], work: Iterator[int]
    ) -> None:
        """Start the rules that are needed here, and advance those whose next part has finished."""
        here, column = len(columns) - 1, columns[-1]
        waiting.append(defaultdict(list))
        queue = list(column)
        new: list[tuple[Item, Parts]]
        for item in queue:
            if item.rest:
                needed = item.rest[0]
                waiting[here][needed].append(item)
                new = [(Item(needed, option, here), ()) for option in self.rules.get(needed, ())]
            else:
                new = [
                    (Item(i.symbol, i.rest[1:], i.start), (*columns[item.start][i], (item, here)))
                    for i in waiting[item.start].get(item.symbol, ())
                ]
            for found, parts in new:
                if next(work, None) is None:
                    raise ValueError(
                        f"Parsing takes over {MAX_WORK:,} steps. Shorten the code with "
                        "chain_code(points, length=4), or write runs as 'Right -> Right 0 | 0'."
                    )
                if found not in column:
                    column[found] = parts
                    queue.append(found)


def _spans(whole: Item, columns: list[Column]) -> tuple[Span, ...]:
    # A stack, because a long run nests deeper than Python lets a function call itself.
    spans, stack = [], [(whole, len(columns) - 1, "", -1)]
    while stack:
        item, stop, parent, depth = stack.pop()
        if item.symbol != parent:
            depth += 1
            spans.append(Span(depth, item.symbol, item.start, stop))
        stack += [(*part, item.symbol, depth) for part in reversed(columns[stop][item])]
    return tuple(spans)


class ModelFit(NamedTuple):
    """The model, rotated by `angle` degrees and scaled by `scale`, lies along `outline`.

    `misfit` is the root-mean-square distance between paired points, divided by the shape's own
    root-mean-square radius: 0 is a perfect fit, and 1 is no better than a single point.
    """

    name: str
    misfit: float
    angle: float
    scale: float
    outline: FloatArray


def _outline(mask: ArrayLike) -> ComplexArray:
    boundary = trace_boundary(mask)
    if len(boundary) < 2:
        raise ValueError("A single pixel has no outline to match. Give a larger shape.")
    return to_complex(resample_outline(boundary, OUTLINE_POINTS))


def align(model: ComplexArray, shape: ComplexArray) -> tuple[complex, ComplexArray]:
    """The factor a that brings a * model closest to the shape, and the model so placed."""
    m, z = model - model.mean(), shape - shape.mean()
    # Σ conj(m[n]) z[n + s], for every choice s of the starting point at once.
    agreement = np.fft.ifft(np.fft.fft(m).conj() * np.fft.fft(z))
    s = np.abs(agreement).round(6).argmax()
    a = agreement[s] / np.sum(np.abs(m) ** 2)
    return a, a * np.roll(m, s) + shape.mean()


class ShapeModels:
    """Named masks to match against. Each is its largest part's outer outline; none is mirrored.

    >>> import featlab as fl
    >>> models = ShapeModels({name: fl.phantoms.silhouette(name) for name in ("fish", "key")})
    >>> best = models.match(fl.phantoms.silhouette("key", angle=40, scale=0.5))[0]
    >>> best.name, round(best.angle, -1), round(best.scale, 1)
    ('key', 40.0, 0.5)
    """

    def __init__(self, models: Mapping[str, ArrayLike]) -> None:
        if not isinstance(models, Mapping) or not models:
            raise ValueError("There is nothing to match. Give models as {name: mask}.")
        self._outlines = {name: _outline(mask) for name, mask in models.items()}

    def match(self, mask: ArrayLike) -> list[ModelFit]:
        """Every model's best fit to the shape, the closest first."""
        shape, fits = _outline(mask), []
        for name, model in self._outlines.items():
            a, placed = align(model, shape)
            misfit = np.linalg.norm(shape - placed) / np.linalg.norm(shape - shape.mean())
            pose = float(np.angle(a, deg=True)), float(abs(a))
            fits.append(ModelFit(name, float(misfit), *pose, from_complex(placed)))
        return sorted(fits, key=lambda fit: fit.misfit)
