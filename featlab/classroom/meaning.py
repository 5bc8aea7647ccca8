"""What an answer means, whatever form it was given in."""

import ast
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from featlab.validation import Array, BoolArray

type Closeness = Callable[[Array, Array], Any]

_SPELLINGS = {
    r"(?<=\w\w[iy])z(?=e|ing|ation)": "s",
    r"(?<=\w{3})our": "or",
    r"(?<=\w\wt)re(?=s?\b)": "er",
    r"\bgray": "grey",
    r"\bdisk": "disc",
}


class WrongForm(ValueError):
    """Says, in a sentence for the student, why an answer cannot be read."""


def brief(value: Any) -> str:
    """A value as a student would type it, cut short if it is large."""
    if isinstance(value, np.ndarray) and value.size > 40:
        return f"<{value.dtype} array of shape {value.shape}>"
    with np.printoptions(precision=5, legacy="1.25"):
        text = f"{value:.6g}" if isinstance(value, float) else " ".join(repr(value).split())
    return text if len(text) <= 300 else f"{text[:300]}…"


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())


def as_word(answer: Any) -> str:
    """Text in lower case and ordinary width, without the quotes or full stop around it."""
    return _plain(str(answer)).strip(" .。'\"‘’“”")


def _spelt_one_way(text: str) -> str:
    text = as_word(text)
    for variant, spelling in _SPELLINGS.items():
        text = re.sub(variant, spelling, text)
    return text


def as_digits(answer: Any) -> str:
    """The digits of "660 23", [6, 6, 0, 2, 3] or 66023, as "66023"."""
    if isinstance(answer, str | int | np.integer):
        digits = re.sub(r"[\s,、()\[\]]", "", as_word(answer))
        if re.fullmatch("[0-9]*", digits):
            return digits
    else:
        with suppress(TypeError, ValueError):
            if (values := numbers_in(answer)).ndim == 1 and np.isin(values, range(10)).all():
                return "".join(str(int(value)) for value in values.real)
    raise WrongForm(f'Give digits, such as "0123" or [0, 1, 2, 3]. You gave {brief(answer)}.')


def _read(text: str) -> Any:
    """The number or list that is written in a string: "1/3", "75%", "1+2i", "(3, 4)"."""
    text = _plain(text)
    with suppress(ValueError, ZeroDivisionError):
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    with suppress(ValueError, ZeroDivisionError):
        return float(Fraction(re.sub(" ?/ ?", "/", text)))
    with suppress(ValueError):
        return complex(re.sub(" ?([+-]) ?", r"\1", text).replace("i", "j"))
    with suppress(ValueError, SyntaxError):
        if isinstance(items := ast.literal_eval(text), list | tuple):
            return items
    raise WrongForm(f"{brief(text)} is not a number.")


def settled(answer: Any) -> Any:
    """A generator's items as a list, so that they can be looked at more than once."""
    return list(answer) if isinstance(answer, Iterator) else answer


def numbers_in(answer: Any) -> Array:
    """An array of the numbers in an answer, or a TypeError or ValueError."""
    values = np.asarray(_read(answer) if isinstance(answer, str) else settled(answer))
    if values.dtype.kind in "biufc":
        return values
    items = [complex(_read(item) if isinstance(item, str) else item) for item in values.flat]
    return np.real_if_close(np.reshape(items, values.shape))


def _is_mask(values: Array) -> bool:
    return any(((values == 0) | (values == inside)).all() for inside in (1, 255))


def as_mask(answer: Any, shape: tuple[int, ...]) -> BoolArray:
    """A boolean mask of this shape, from True and False, 0 and 1, or 0 and 255."""
    try:
        values = numbers_in(answer)
    except TypeError, ValueError:
        raise WrongForm(f"A mask of shape {shape} is needed, not {brief(answer)}.") from None
    if values.shape != shape:
        raise WrongForm(f"The mask must have shape {shape}. Yours has shape {values.shape}.")
    if not _is_mask(values):
        raise WrongForm("That is not a boolean mask: it holds values other than 0 and 1.")
    return np.asarray(values != 0)


def _items(answer: Any, expected: Any) -> list[Any]:
    if isinstance(answer, str):
        with suppress(WrongForm):
            if len(digits := as_digits(answer)) == len(expected):
                return [int(digit) for digit in digits]
        answer = _read(answer)
    if isinstance(answer, Set | Mapping):
        raise TypeError("These items have no order.")
    return list(np.asarray(answer) if hasattr(answer, "__array__") else answer)


def matches(answer: Any, expected: Any, close: Closeness) -> bool:
    """Whether the answer means `expected`. `close` compares two arrays of one shape."""
    try:
        if expected is None:
            return answer is None
        if isinstance(expected, Mapping):
            same_keys = isinstance(answer, Mapping) and answer.keys() == expected.keys()
            return same_keys and all(matches(answer[k], v, close) for k, v in expected.items())
        if isinstance(expected, Set):
            return not isinstance(answer, str) and set(answer) == expected
        if isinstance(expected, str):
            if re.fullmatch("[0-9 ]+", expected):
                return as_digits(answer) == as_digits(expected)
            return isinstance(answer, str) and _spelt_one_way(answer) == _spelt_one_way(expected)
        if isinstance(expected, list | tuple) or (isinstance(answer, str) and np.ndim(expected)):
            pairs = zip(_items(answer, expected), expected, strict=True)
            return all(matches(given, wanted, close) for given, wanted in pairs)
        if np.asarray(expected).dtype.kind == "U":
            return matches(answer, np.asarray(expected).tolist(), close)
        given, wanted = numbers_in(answer), numbers_in(expected)
        if wanted.ndim == 0 and given.size == 1:
            given = given.reshape(())
        if wanted.dtype == bool and wanted.ndim:
            return np.array_equal(as_mask(given, wanted.shape), wanted)
        # Adding a float keeps a difference of unsigned integers from wrapping round.
        with np.errstate(all="ignore"):
            return given.shape == wanted.shape and bool(
                np.all(close(given + np.float64(0), wanted))
            )
    except TypeError, ValueError, OverflowError:
        return False


def agree(answer: Any, expected: Any, rtol: float = 1e-6, atol: float = 1e-9) -> bool:
    """Equal in meaning, and in value up to the tolerances."""
    return matches(answer, expected, lambda a, e: np.isclose(a, e, rtol, atol, equal_nan=True))


def agree_rounded(answer: Any, expected: Any, decimals: int) -> bool:
    """Equal but for rounding to `decimals` places or more, of the result or of a constant in it.

    Whole numbers must be exact, and rounding must leave something of a small result.
    """
    half = 0.5 * 10.0**-decimals

    def close(given: Array, wanted: Array) -> Any:
        exact = np.isclose(given, wanted, 1e-6, 1e-9, equal_nan=True)
        if wanted.dtype.kind in "biu" or exact.all():
            return exact
        gap = np.maximum(abs((given - wanted).real), abs((given - wanted).imag))
        is_rounded = any(
            np.allclose(given, given.round(places), 0, 1e-12)
            and np.all(gap <= 0.501 * 10.0**-places)
            for places in range(decimals, 10)
        )
        return (is_rounded and given.any()) or exact | (gap <= min(half, 5e-4) * abs(wanted))

    return matches(answer, expected, close)
