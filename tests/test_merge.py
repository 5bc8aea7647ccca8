"""The cell-by-cell merge of an edition, a reader's copy of it, and the next edition."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import v4, validate

from featlab.teaching.upgrade.merge import merge


def notebook(*cells):
    """Each cell is "id:text". An id that starts with m is Markdown, and with a, an answer."""
    made = v4.new_notebook()
    for id_, source in (cell.split(":", 1) for cell in cells):
        new = v4.new_markdown_cell if id_[0] == "m" else v4.new_code_cell
        metadata = {"nbgrader": {"solution": True}} if id_[0] == "a" else {}
        made.cells.append(new(source, id=id_, metadata=metadata))
    return made


def merged(base, mine, new):
    result = merge(notebook(*base), notebook(*mine), notebook(*new)).notebook
    validate(result)
    return result


def texts(*editions):
    return [c.source for c in merged(*editions).cells if "**Kept in an update" not in c.source]


def run(result):
    scope = {}
    for cell in (cell for cell in result.cells if cell.cell_type == "code"):
        try:
            exec(cell.source, scope)
        except Exception:
            assert "raises-exception" in cell.metadata.get("tags", ())
    return scope


COINS = "The coins lie on a dark cloth"


@pytest.mark.parametrize(
    ("base", "mine", "new", "expected"),
    [
        pytest.param(
            ["m1:one", "m2:two"], ["m1:one", "m9:note", "m2:two"], ["m2:2", "m3:3", "m1:1"],
            ["2", "3", "1", "note"], id="a note follows its cell",
        ),
        pytest.param(
            [f"m1:{COINS}", "m2:end"], [f"m1:{COINS}", "m9:note", "m2:end"],
            ["m3:Preface", "m4:Some coins lie on dark cloth", "m2:end"],
            ["Preface", "Some coins lie on dark cloth", "note", "end"], id="reworded under a new id",
        ),
        pytest.param(
            ["m1:## A", "m2:## Title", "m3:b"], ["m1:## A", "m2:## Title", "m9:note", "m3:b"],
            ["m3:b", "m1:## A"], ["note", "b", "## A"], id="its cell is cut but not its section",
        ),
        pytest.param(
            ["m1:teh\nend"], ["m1:teh\nend\nmine"], ["m1:the\nend"], ["the\nend\nmine"],
            id="different lines",
        ),
        pytest.param(["m1:a"], ["m1:mine"], ["m1:b"], ["b", "mine"], id="the same line"),
        pytest.param(["m1:a", "m2:b"], ["m1:mine", "m2:b"], ["m2:b"], ["mine", "b"], id="cut"),
        pytest.param(["m1:a", "m2:b"], ["m2:b"], ["m1:A!", "m2:B!"], ["B!"], id="deleted"),
        pytest.param(
            ["c1:x = 1", "c2:pass"], ["c2:pass"], ["c1:x = 1", "c2:print(x)"], ["x = 1", "print(x)"],
            id="deleted but now needed",
        ),
        pytest.param(
            ["m1:a", "m2:b", "m3:c"], ["m3:c", "m1:a", "m2:b"], ["m1:a", "m2:b", "m3:see"],
            ["see", "a", "b"], id="moved by the reader",
        ),
        pytest.param(
            ["m1:a", "m2:b"], ["m7:a", "m8:b", "m9:note"], ["m1:x", "m2:b"], ["x", "b", "note"],
            id="saved by a program that changes ids",
        ),
        pytest.param([], ["m1:a", "m2:mine"], ["m1:a", "m2:b"], ["a", "b", "mine"], id="no base"),
    ],
)  # fmt: skip
def test_where_cells_land(base, mine, new, expected):
    assert texts(base, mine, new) == expected


def test_answers_go_by_exercise_when_ids_order_and_starters_all_change():
    first, second = "exercise.first.check(x)", "exercise.second.check(x)"
    base = ["a1:x = ...", f"c1:{first}", "a2:x = ...", f"c2:{second}"]
    mine = ["a1:x = 1", f"c1:{first}", "a2:x = 2", f"c2:{second}"]
    new = ["c5:ask()", "a1:x = ...", f"c3:{second}", "a4:x = None", f"c4:{first}"]
    assert texts(base, mine, new) == ["ask()", "x = 2", second, "x = 1", first]


def test_an_answer_keeps_the_imports_and_data_that_the_course_dropped():
    setup = "c1:import math\nimport os\nr = [0]\nr[0] = math.pi\nunused = 0"
    result = merged([setup, "a1:x = ..."], [setup, "a1:x = r[0]"], ["c1:import os", "a1:x = ..."])
    scope = run(result)
    assert scope["x"] == pytest.approx(3.14159) and "unused" not in scope


def test_an_edited_cell_that_imports_what_has_moved_does_not_stop_the_lesson():
    old, new = "from featlab.gone import f\nx = 1", "x = 2"
    result = merged([f"c1:{old}"], [f"c1:{old}\nprint(f)"], [f"c1:{new}", "c2:y = x"])
    assert [c.source for c in result.cells[1:]] == [f"{old}\nprint(f)", new, "y = x"]
    assert run(result)["y"] == 2


def test_a_readers_variable_overrides_the_lessons_only_if_it_did_before():
    base = ["c1:t = 1", "c2:u = t"]
    mine = ["c1:t = 1", "c8:t = 5", "c9:w = 'mine'", "c2:u = t"]
    result = merged(base, mine, ["c1:t = 1\nw = 2", "c2:u = t * w"])
    assert run(result)["u"] == 10
    assert [c.source for c in result.cells if c.cell_type == "raw"] == ["w = 'mine'"]


def test_outputs_metadata_and_attachments():
    base, mine = (
        notebook("c1:1", "c2:2", "m1:a"),
        notebook("c1:1", "c2:2", "m1:a ![](attachment:p)"),
    )
    shown = {"text/plain": "old", "application/vnd.jupyter.widget-view+json": {}}
    for cell in mine.cells[:2]:
        cell.outputs, cell.metadata.tags = [v4.new_output("display_data", dict(shown))], ["mine"]
    mine.cells[2].attachments = {"p": {"image/png": ""}}
    mine.metadata.update(widgets={}, authors=["student-01"])
    result = merge(base, mine, notebook("c1:1", "c2:3", "m1:a")).notebook
    assert [[o.data for o in c.outputs] for c in result.cells[:2]] == [[{"text/plain": "old"}], []]
    assert result.cells[1].metadata.tags == ["mine"] and "p" in result.cells[2].attachments
    assert result.metadata == {"authors": ["student-01"]}


def edition(who):
    cell = st.tuples(st.sampled_from([k + n for k in "mca" for n in "123"]), st.integers(0, 3))
    bodies = ["{id}_0", "{id}_0\n" + who + "_{id}", who + "_{id}", who + "_{id} = c1_0"]
    return st.lists(cell, unique_by=lambda c: c[0]).map(
        lambda cells: [f"{id_}:{bodies[kind].format(id=id_)}" for id_, kind in cells]
    )


@given(edition("base"), edition("mine"), edition("new"))
def test_nothing_typed_is_lost_and_no_change_changes_nothing(base, mine, new):
    lines = "\n".join(texts(base, mine, new)).splitlines()
    typed = [line for cell in mine for line in cell[3:].splitlines() if "mine" in line]
    assert set(typed) <= set(lines)
    assert texts(base, base, new) == [cell[3:] for cell in new]
    assert texts(base, mine, base) == [cell[3:] for cell in mine]
