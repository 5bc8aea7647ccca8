"""Lesson 16 on a reader's own study, and what pointing does in its explorers."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.naive_bayes import GaussianNB

from featlab.classroom import project
from featlab.classroom.explorers import lesson16 as explore

LESSON = Path(__file__).parents[1] / "notebooks/16_project.ipynb"


def test_the_whole_lesson_keeps_groups_and_copies_together(tmp_path, monkeypatch, capsys):
    """Noise, with each picture present twice: only a leak could score well."""
    rng, rows = np.random.default_rng(0), []
    for folder in ("notebooks", "my study"):
        (tmp_path / folder).mkdir()
    for n in range(24):
        picture, mask = rng.integers(0, 256, (24, 24, 3), np.uint8), np.zeros((24, 24), np.uint8)
        mask[3:20, 3 : rng.integers(15, 22)] = 100
        mask[8:12, 8:12] = 200 if n else 100
        Image.fromarray(mask).save(tmp_path / f"my study/m{n}.png")
        for copy in "ab":
            Image.fromarray(picture).save(tmp_path / f"my study/a long name for {n}{copy}.png")
            group = f"p{n // 2}" if copy == "a" else ""
            rows.append(
                f"a long name for {n}{copy}.png;m{n}.png;{['$a^$', '良性'][n // 2 % 2]};{group}"
            )
    sheet = "\n".join(["image;mask;label;group", *rows])
    (tmp_path / "my study/s.csv").write_text(sheet, "utf-8")
    monkeypatch.chdir(tmp_path / "notebooks")
    names = {}
    for cell in nbformat.read(LESSON, 4).cells:
        if cell.cell_type == "code":
            exec(cell.source.replace('FOLDER = r""', 'FOLDER = r"my study/s.csv"'), names)
    table, printed = names["table"], capsys.readouterr().out
    assert table.group.nunique() == 12
    for train, test in names["folds"](names["every_row"]):
        assert not set(train // 4) & set(test // 4)
    assert names["a"] < 0.75
    assert all(f"{file}: " in printed for file in table.file[names["wrong"]])
    assert not explore.mistakes(names["folder"], table, names["decided"]).problem


def test_the_product_rule_over_single_features_is_naive_bayes():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], [30, 10, 5])
    X = rng.normal(y[:, None], size=(45, 3))
    product = project.ProductRule(GaussianNB(), [1, 1, 1]).fit(X, y)
    expected = GaussianNB().fit(X, y).predict_log_proba(X)
    assert product.predict_log_proba(X) == pytest.approx(expected, abs=1e-5)


def test_clicks_on_a_cell_go_through_its_mistakes():
    table = pd.DataFrame({"file": ["fish/00.png"] * 4, "label": list("aabb")})
    explorer = explore.mistakes(project.practice_folder(), table, list("baaa"))
    click, seen = explorer.screen._targets[0].respond, []
    for cell in [(0, 1), (0, 1), (0, 1), (0.4, 1.2), (1, 0)]:
        click(np.array([cell], float))
        seen.append(explorer.controls["number"].value)
    assert seen == [2, 3, 2, 3, 1]


def test_a_click_picks_the_nearest_point_as_it_is_drawn():
    files = ["fish/00.png", "fish/01.png", "leaf/00.png"]
    table = pd.DataFrame(
        {"file": files, "label": list("aab"), "p": [0, 10, 1000], "q": [0, 1, 0.6]}
    )
    explorer = explore.feature_space(table, project.practice_folder())
    explorer.screen._targets[0].respond(np.array([[0, 0.9]]))
    assert explorer.controls["row"].value == 1
