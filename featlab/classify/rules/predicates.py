"""Classes defined by logic over features, such as "round and not small" (lesson 12)."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from featlab.validation import Array, BoolArray, as_numbers, as_real, require_finite


@dataclass(frozen=True, repr=False)
class Predicate:
    """A statement that is true or false of each row of a table. Combine them with &, | and ~.

    The table is a DataFrame, such as `region_table` makes, or a dictionary of columns.

    >>> coin = (Feature("circularity") > 0.8) & ~(Feature("area") < 50)
    >>> coin
    (circularity > 0.8 and not area < 50)
    >>> coin({"circularity": [0.9, 0.9, 0.3], "area": [20, 400, 400]})
    array([False,  True, False])
    """

    text: str
    test: Callable[[Any], BoolArray]

    def __call__(self, table: Any) -> BoolArray:
        return self.test(table)

    def __and__(self, other: Predicate) -> Predicate:
        return self._join("and", operator.and_, other)

    def __or__(self, other: Predicate) -> Predicate:
        return self._join("or", operator.or_, other)

    def __invert__(self) -> Predicate:
        return Predicate(f"not {self}", lambda table: ~self(table))

    def _join(self, word: str, logic: Callable[..., BoolArray], other: Predicate) -> Predicate:
        if not isinstance(other, Predicate):
            raise TypeError(_HOW_TO_COMBINE)
        return Predicate(f"({self} {word} {other})", lambda table: logic(self(table), other(table)))

    def __bool__(self) -> bool:
        raise TypeError(_HOW_TO_COMBINE)

    def __repr__(self) -> str:
        return self.text


_HOW_TO_COMBINE = (
    "Combine predicates with &, | and ~, not with and, or and not, and bracket each comparison: "
    "(Feature('area') > 10) & (Feature('area') < 90)."
)


def _comparison(sign: str, holds: Callable[..., BoolArray]) -> Callable[..., Any]:
    def compare(feature: Feature, limit: float) -> Predicate:
        text = f"{feature.name} {sign} {as_real(limit, f'The limit for {feature.name}'):g}"
        return Predicate(text, lambda table: holds(feature._column(table), limit))

    return compare


@dataclass(frozen=True, eq=False)
class Feature:
    """A column of a table. Comparing it with a number makes a Predicate."""

    name: str

    def _column(self, table: Any) -> Array:
        if not hasattr(table, "keys"):
            raise TypeError("Give a table from region_table, or a dictionary {feature: values}.")
        if self.name not in table:
            names = ", ".join(map(str, table.keys()))
            raise ValueError(f"The table has no feature {self.name!r}. Choose from {names}.")
        if np.size(table[self.name]) == 0:
            return np.zeros(0)
        values = as_numbers(table[self.name], f"feature {self.name}")
        require_finite(values, f"feature {self.name}")
        return values

    __lt__, __le__ = _comparison("<", operator.lt), _comparison("≤", operator.le)
    __gt__, __ge__ = _comparison(">", operator.gt), _comparison("≥", operator.ge)
    __eq__, __ne__ = _comparison("=", operator.eq), _comparison("≠", operator.ne)

    def __rand__(self, other: object) -> Predicate:
        # Without brackets, Python reads a > 1 & b > 2 as a > (1 & b) > 2.
        raise TypeError(_HOW_TO_COMBINE)

    __ror__ = __rand__


def classify_by(table: Any, classes: Mapping[str, Predicate], otherwise: str = "unknown") -> Array:
    """For each row, the name of the first class whose predicate is true of it.

    >>> size = Feature("area")
    >>> classify_by({"area": [5, 50, 500]}, {"speck": size < 10, "cell": size < 100}).tolist()
    ['speck', 'cell', 'unknown']
    """
    if not isinstance(classes, Mapping) or not classes or not all(map(callable, classes.values())):
        raise ValueError("Give classes as {name: predicate}, such as {'big': Feature('area') > 9}.")
    if len({isinstance(name, str) for name in (*classes, otherwise)}) > 1:
        raise TypeError("Name the classes and `otherwise` all by text, or all by numbers.")
    return np.select([holds(table) for holds in classes.values()], list(classes), otherwise)
