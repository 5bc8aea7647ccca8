"""The documentation's tables name real functions, lessons and tests."""

import re
from operator import attrgetter
from pathlib import Path

import pytest

import featlab as fl
from featlab.classroom import catalogue
from featlab.classroom.drawing.picture import PICTURE_TYPE
from featlab.teaching.notebook_files import read_notebook
from featlab.teaching.versions import originals

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LESSONS = {path.name[:2]: read_notebook(path) for path in originals(ROOT / "notebooks")}


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def rows(markdown):
    """The cells of every row of every table, without the headers."""
    bodies = re.findall(r"^\|[-| :]+\|\n((?:\|.*\n?)+)", markdown, re.M)
    return [
        [cell.strip() for cell in line.strip("|").split("|")]
        for body in bodies
        for line in body.splitlines()
    ]


def section(name, heading):
    return text(name).split(f"## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_names_exists(page):
    words = text(page)
    for name in re.findall(r"\bfl\.([\w.]*\w)", words):
        assert attrgetter(name)(fl) is not None
    tests = set(re.findall(r"^def (test_\w+)", "".join(map(text, ROOT.glob("tests/*.py"))), re.M))
    assert set(re.findall(r"`(test_\w+)`", words)) <= tests
    for target in re.findall(r"\]\(([^):#]+)[#)]", words):
        assert (page.parent / target).exists(), target
    for module in re.findall(r"-m benchmarks\.([a-z_]+)", words):
        assert (ROOT / f"benchmarks/{module}.py").exists()


@pytest.mark.parametrize("stub", sorted(ROOT.glob("featlab/*/*.pyi")), ids=lambda s: s.parent.name)
def test_every_public_name_is_in_a_lesson_or_a_page(stub):
    notebooks = [*LESSONS.values(), *map(read_notebook, originals(ROOT / "solutions"))]
    cells = [cell.source for notebook in notebooks for cell in notebook.cells]
    words = "\n".join([*cells, *map(text, PAGES)])
    names = re.findall(r" as (\w+)", text(stub))
    assert [
        n for n in names if not re.search(rf"(?:[.`]@?|= |raise |import .*)\b{n}\b", words)
    ] == []


@pytest.mark.parametrize("row", rows(section("docs/teaching.md", "Topics")), ids=lambda row: row[0])
def test_each_topics_lesson_uses_its_function(row):
    _, lesson, functions = row
    taught = "".join(cell.source for cell in LESSONS[lesson].cells) + text(
        f"featlab/classroom/explorers/lesson{lesson}.py"
    )
    names = re.findall(r"`fl\.[\w.]*?(\w+)`", functions)
    assert names and [name for name in names if not re.search(rf"\b{name}\b", taught)] == []


def test_the_schedule_counts_each_lessons_explorers_and_exercises():
    listed = {row[0][1:3]: row[-2:] for row in rows(section("docs/teaching.md", "Schedule"))}
    explorers = [
        f"lesson{number}"
        for number, lesson in LESSONS.items()
        for cell in lesson.cells
        for output in cell.get("outputs", ())
        if output.get("data", {}).get(PICTURE_TYPE, {}).get("explorer")
    ]
    found = [explorers, list(catalogue.exercises())]
    assert listed == {
        n: [str(sum(name.startswith(f"lesson{n}") for name in names)) for names in found]
        for n in LESSONS
    }
    assert f"{len(LESSONS)} lessons, {len(found[0])} explorers and {len(found[1])} " in " ".join(
        text("README.md").split()
    )


@pytest.mark.parametrize("page", ["docs/departures.md", "docs/conventions.md"])
def test_every_difference_names_a_test(page):
    assert [row for row in rows(text(page)) if "`test_" not in row[-1]] == []


def test_the_glossary_holds_the_key_terms_of_every_lesson():
    taught = {
        (term, chinese, number)
        for number, lesson in LESSONS.items()
        for cell in lesson.cells
        for table in re.findall(r"^\| Key term.*\n(?:\|.*\n?)+", cell.source, re.M)
        for row in rows(table)
        for term, chinese in zip(row[::2], row[1::2], strict=True)
        if term
    }
    listed = {
        (term, chinese, n)
        for term, chinese, lessons in rows(text("docs/glossary.md"))
        for n in lessons.split(", ")
    }
    assert listed == taught
    assert {number for *_, number in taught} == set(LESSONS)


def test_the_authors_example_is_a_working_explorer():
    scope = {}
    exec(re.search(r"```python\n(.*?)```", text("docs/authoring.md"), re.S)[1], scope)
    explorer = scope["posterize"]()
    explorer.controls["levels"].value = 8
    assert explorer.picture.numbers == {"brightest level": 7}


def test_conda_and_pip_ask_for_the_same_libraries():
    def requirements(listing):
        return {
            re.sub("-base", "", found.replace("_", "-"))
            for found in re.findall(r"[\w-]+>=[\d.]+", listing)
        }

    from_pip = requirements(text("pyproject.toml").split("dependencies = [")[1].split("]")[0])
    assert from_pip ^ requirements(text("environment.yml")) == {
        "netpbmfile>=2026.10",
        "scikit-image>=0.27.0",
    }
    assert f"python={text('.python-version')}" in text("environment.yml")
