"""The library's reference pages, as reStructuredText made from its plain docstrings."""

import inspect
import re
import textwrap
from annotationlib import Format
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from types import ModuleType
from typing import Any

import featlab

# `[[0, 1]]` is code; elsewhere these characters are part of a formula, not markup.
_CODE_OR_MARKUP = re.compile(r"`([^`\s](?:[^`]*[^`\s])?)`|([^\w\s,.()]|_)")
_ITEM = re.compile(r"^(?:[-*]|\d+\.) ", re.M)


def _inline(text: str) -> str:
    return _CODE_OR_MARKUP.sub(
        lambda found: rf"\ ``{found[1]}``\ " if found[1] else rf"\{found[2]}", text
    )


def _block(text: str, language: str) -> str:
    return f".. code-block:: {language}\n\n{textwrap.indent(textwrap.dedent(text), '   ')}"


def _paragraphs(docstring: str) -> Iterator[str]:
    """Examples and anything laid out by hand keep their lines; the rest is prose."""
    for paragraph in re.split(r"\n\s*\n", docstring):
        prose, prompt, example = paragraph.partition(">>> ")
        if re.search(r"^ +\S|\S {3,}\S", prose, re.M) or _ITEM.search(prose):
            yield _block(prose, "text")
        elif prose.strip():
            yield rf"\ {_inline(' '.join(prose.split()))}".removesuffix(r"\ ")
        if prompt:
            yield _block(prompt + example, "pycon")


def _signature(function: Any) -> str:
    """The parameters as a caller writes them, without the types."""
    # An annotation may name a type that is imported only for the type checker.
    signature = inspect.signature(function, annotation_format=Format.STRING)
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(bare)))


def _is_ours(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).startswith("featlab.")


def _entry(kind: str, heading: str, docstring: str | None, *members: str) -> str:
    body = "\n\n".join([*_paragraphs(inspect.cleandoc(docstring or "")), *members])
    return f".. py:{kind}:: {heading}\n\n{textwrap.indent(body, '   ')}\n"


def _members(cls: type) -> Iterator[str]:
    """Its own methods and properties, without those that scikit-learn or ipywidgets add."""
    inherited = {
        k: v for base in filter(_is_ours, cls.__mro__[::-1]) for k, v in vars(base).items()
    }
    for name, member in inherited.items():
        if name.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            yield _entry("property", name, member.__doc__)
        elif inspect.isfunction(member) and _is_ours(member):
            yield _entry("method", name + _signature(member), member.__doc__)


def _describe(name: str, thing: Any) -> str:
    if inspect.isclass(thing) and issubclass(thing, BaseException):
        return _entry("exception", name, thing.__doc__)
    if inspect.isclass(thing):
        return _entry("class", name + _signature(thing), thing.__doc__, *_members(thing))
    if callable(thing):
        return _entry("function", name + _signature(inspect.unwrap(thing)), thing.__doc__)
    value = textwrap.shorten(re.sub(r" at 0x\w+", "", repr(thing)), 400)
    return _entry("data", name, None, _block(textwrap.fill(value, 80), "text"))


def _heading(text: str, rule: str) -> str:
    return f"{text}\n{rule * 2 * len(text)}\n"


def _page(package: ModuleType, names: list[str]) -> str:
    """A section for each source file, which says what its functions have in common."""

    def home(name: str) -> ModuleType:
        thing = getattr(package, name)
        return (inspect.getmodule(thing) if _is_ours(thing) else None) or package

    parts = [_heading(package.__name__, "="), f".. py:module:: {package.__name__}\n"]
    parts += [f"{paragraph}\n" for paragraph in _paragraphs(package.__doc__ or "")]
    in_order = sorted(names, key=lambda name: (home(name) is package, home(name).__name__))
    for module, group in groupby(in_order, home):
        if module is package:
            parts.append(_heading("Constants", "-"))
        else:
            title = module.__name__.split(".")[-1].replace("_", " ").capitalize()
            parts.append(_heading(title, "-"))
            parts += [f"{paragraph}\n" for paragraph in _paragraphs(module.__doc__ or "")]
        parts += [_describe(name, getattr(package, name)) for name in group]
    return "\n".join(parts)


def _shortcuts(names: list[str]) -> str:
    """The top page only links to its names: Sphinx can lead from the source back to just one entry."""
    rooms = [getattr(featlab, name).__module__.split(".")[1] for name in names]
    links = [
        f"- ``fl.{name}`` is :py:func:`featlab.{room}.{name}`"
        for name, room in zip(names, rooms, strict=True)
    ]
    return "\n".join([_page(featlab, []), *links, ""])


def reference_pages(package: ModuleType = featlab) -> dict[str, str]:
    """The text of a page for the package and for each one inside it, by name."""
    inside = {name: getattr(package, name) for name in package.__all__}
    names = [name for name in inside if not inspect.ismodule(inside[name])]
    pages = {package.__name__: _shortcuts(names) if package is featlab else _page(package, names)}
    for module in filter(inspect.ismodule, inside.values()):
        if hasattr(module, "__path__"):
            pages |= reference_pages(module)
    return pages
