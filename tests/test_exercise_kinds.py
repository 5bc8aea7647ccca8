import inspect
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import get_args

import numba
import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import featlab as fl
from featlab.classroom import (
    BadSetting,
    Comparison,
    Function,
    Judged,
    Mistake,
    Paper,
    Value,
    student,
)
from featlab.classroom.checks import lesson00, lesson14, lesson15
from featlab.classroom.comparison import Kind
from featlab.classroom.explorers import lesson00 as explore
from featlab.teaching.exercises import generate_exercise, without_answers
from featlab.teaching.notebook_files import read_notebook, write_notebook


def test_the_library_cannot_do_the_work_even_at_second_hand():
    def indirect(image):
        return fl.threshold.gamma(image, regularization=1).value

    for answer in (indirect, lesson14.search.solution):
        verdict = lesson14.search.verdict(answer)
        assert verdict.credit == 0 and "what you are to write" in verdict.message


def test_a_failure_shows_the_smallest_input_and_earns_half_for_a_known_slip():
    verdict = lesson15.f1_score.verdict(lambda found, truth: (found == truth).mean())
    assert "accuracy" in verdict.message and "Expected: 0.4\nYours: 0.5" in verdict.message
    assert verdict.credit == 0.5


def test_general_diagnoses():
    double = Function(lambda a: 2 * a, lambda: [(np.arange(4).reshape(2, 2),)], [], forbid=[])
    assert "transposed" in double.verdict(lambda a: 2 * a.T).message
    assert "return" in double.verdict(lambda a: None).message
    assert "ZeroDivisionError" in double.verdict(lambda a: 1 / 0).message


def test_an_answer_stays_text():
    page = lesson14.by_hand.verdict("<img src=x>")._repr_mimebundle_()["text/html"]
    assert "&lt;img" in page and "<img" not in page


def test_credit_goes_to_nbgrader_only(monkeypatch):
    answer = (0.6, 1 / 3, 3.5, 99)
    assert lesson14.by_hand.check(answer) is None
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert lesson14.by_hand.check(answer) == 0.75


def solution(answer="secret = 41\nx = secret + 1"):
    return new_notebook(
        cells=[
            new_code_cell(f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"),
            new_code_cell("exercise.one.check(x)"),
            new_markdown_cell("The secret.", metadata={"tags": ["explanation"]}),
        ]
    )


def test_answers_and_explanations_are_taken_out():
    assert [c.source for c in without_answers(solution()).cells] == [
        "# YOUR CODE HERE\nx = ...",
        "exercise.one.check(x)",
    ]
    with pytest.raises(ValueError, match="no partner"):
        without_answers(new_notebook(cells=[new_code_cell("### BEGIN SOLUTION\nx = 1")]))


def test_the_generator_keeps_an_exercise_that_someone_worked_in(tmp_path):
    source, target = tmp_path / "solution.ipynb", tmp_path / "exercise.ipynb"
    write_notebook(solution(), source)
    assert generate_exercise(source, target) and generate_exercise(source, target)
    worked = read_notebook(target)
    worked.cells[0].source = "x = 7"
    write_notebook(worked, target)
    assert not generate_exercise(source, target)
    assert read_notebook(target) == worked
    target.write_text("{ cut off")
    assert not generate_exercise(source, target)


def test_fractions_are_numbers():
    answer = Fraction(3, 5), Fraction(1, 3), Fraction(7, 2), Fraction(7, 30)
    assert lesson14.by_hand.verdict(answer).status == "correct"


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (
            "66600233",
            [
                "66600 233",
                66600233,
                [6, 6, 6, 0, 0, 2, 3, 3],
                "６６６００２３３",
                "6,6,6,0,0,2,3,3",
            ],
            ["6660023", 6660.0233, [66, 6, 0, 0, 2, 3, 3], "", "-66600233"],
        ),
        ("001", ["0 0 1", np.array([0.0, 0, 1])], [1, "01"]),
        ([1, 0, 7], ["107", "1 0 7", "[1, 0, 7]", pd.Series([1, 0, 7], [5, 4, 3])], [{0, 1, 7}]),
        (np.array([1, 0, 7]), ["107", (1, 0, 7), [1.0, 0, 7]], ["170", [1, 0], 1]),
        ("malignant", ["Malignant", " MALIGNANT. ", "ｍalignant"], ["benign", 1, "not malignant"]),
        ("grey centre analysed", ["Gray center analyzed"], ["grey centre"]),
        (0.75, ["3/4", "75%", "0.75", np.float32(0.75), [0.75], Decimal("0.75")], [75, "3/0", {}]),
        (-1 + 2j, ["−1 + 2i", np.complex64(-1 + 2j)], [-1 - 2j, -1]),
        ([[0, 1], [2, 3]], [pd.DataFrame([[0, 1], [2, 3]]), ((0, 1), (2, 3))], [[0, 1, 2, 3]]),
        (np.eye(2) > 0, [np.eye(2), np.eye(2, dtype=np.uint8) * 255], [np.eye(2) / 2, np.ones(2)]),
        (np.array([10], np.uint8), [np.array([10], np.int8)], [np.array([266])]),
    ],
)
def test_meaning_is_judged_and_not_form(expected, right, wrong):
    exercise = Value(expected, [], "No.")
    assert [exercise.verdict(answer).credit for answer in right] == [1] * len(right)
    assert [exercise.verdict(answer).credit for answer in wrong] == [0] * len(wrong)


def test_percentages_precision_and_parts():
    exercise = Value((0.905, 74), [], "No.", parts=("accuracy", "loss"), percent=True)
    assert exercise.verdict(np.array([90.5, 74])).credit == 1
    assert exercise.verdict((0.905, 7400)).credit == 0.5
    assert "at least 3 decimal places" in exercise.verdict((0.9, 74)).message
    assert "precise" not in exercise.verdict((0.8, 74)).message
    assert "Still to answer: loss" in exercise.verdict((0.905, ...)).message


def test_a_letter_in_any_form_but_only_one():
    verdict = lesson00.black_ring.verdict
    for answer in "B", "(b)", "ｂ", " b. ", ["b"], "b. A number far too small.", "Option B":
        assert verdict(answer).credit == 1, answer
    for answer in "a", "b or c", "b. or c.", "b, c", "b) c)", ["b", "c"], "", np.eye(2):
        assert verdict(answer).credit == 0, answer
    assert "quotes" in verdict(3.5).message and "quotes" in verdict(...).message


def test_a_function_may_round_but_not_to_nothing():
    root = Function(np.sqrt, lambda: [(2.0,), (200.0,)], [], forbid=[])
    assert root.verdict(lambda x: round(x**0.5, 3)).credit == 1
    assert root.verdict(lambda x: 1.414 * (x / 2) ** 0.5).credit == 1
    assert "not precise enough" in root.verdict(lambda x: round(x**0.5, 1)).message
    assert "percentage" in root.verdict(lambda x: 100 * x**0.5).message
    assert replace(root, decimals=None).verdict(lambda x: round(x**0.5, 3)).credit == 0
    assert replace(root, cases=lambda: [(1e-8,)]).verdict(lambda x: 0.0).credit == 0
    assert replace(root, solution=lambda x: 9000).verdict(lambda x: 9001).credit == 0
    slight = Mistake(lambda x: 1.0001 * x**0.5, "Slightly off.")
    assert replace(root, mistakes=[slight]).verdict(slight.answer).status == "not yet"


def test_an_update_in_place_passes_and_a_type_that_would_overflow_does_not():
    def in_place(a):
        a *= 2

    double = Function(lambda a: 2 * a, lambda: [(np.arange(4),)], [], forbid=[], largest=1000)
    assert double.verdict(in_place).credit == 1
    assert "`return` missing" in double.verdict(lambda a: a.fill(1)).message
    assert double.verdict(lambda a: (2 * v for v in a)).credit == 1
    assert "uint8 stops at 255" in double.verdict(lambda a: np.uint8(2 * a)).message
    large = replace(double, cases=lambda: [(np.array([200]),)])
    assert "wrapped round" in large.verdict(lambda a: np.uint8(2 * a)).message


def test_an_error_shows_the_students_own_lines():
    def helper(image):
        return np.reshape(image, (7, 7, 7))

    def raises(image, *_):
        return helper(image)

    def unusable(patch):
        return "many"

    for exercise in lesson00.masked_mean, Judged(lambda f: f(np.eye(2)), raises, []):
        message = exercise.verdict(raises).message
        assert "return helper(image)" in message and "return np.reshape(image" in message
        assert message.count("\nIn ") == 2
    message = Judged(lambda f: f(0) > 1, raises, []).verdict(unusable).message
    assert "gave 'many'" in message and 'return "many"' in message and "f(0)" not in message


@numba.njit
def compiled_double(x):
    return 2 * x


def test_forbid_takes_modules_classes_and_compiled_functions():
    def verdict(forbid, answer):
        return Function(lambda x: 2 * x, lambda: [(3,)], [], forbid=[forbid]).verdict(answer)

    def through_library(x):
        fl.statistical.features(np.eye(3))
        return 2 * x

    def through_class(x):
        fl.classify.KMeans(2)
        return 2 * x

    for forbid, answer, name in (
        (fl.statistical, through_library, "features"),
        (inspect.getmodule(fl.statistical.features), through_library, "features"),
        (fl.classify.KMeans, through_class, "KMeans"),
        (compiled_double, lambda x: compiled_double(x), "compiled_double"),
        (compiled_double, compiled_double, "compiled_double"),
    ):
        assert answer(3) == 6
        assert f"That calls {name}," in verdict(forbid, answer).message
        assert verdict(forbid, lambda x: x + x).credit == 1
    assert verdict(fl.classify.FuzzyCMeans, through_class).credit == 1
    assert verdict(fl.texture, through_library).credit == 1


def test_a_check_draws_a_mask_but_not_while_marking(monkeypatch):
    def pictures():
        shown = []
        monkeypatch.setattr("featlab.classroom.exercise.display", lambda x, **_: shown.append(x))
        lesson00.one_coin.check(np.roll(lesson00.one_coin.solution, 200, axis=1))
        return [picture.numbers for picture in shown[1:]]

    differing = f"{2 * lesson00.one_coin.solution.sum():,} of {303 * 384:,}"
    assert pictures() == [{"values that differ": differing}]
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert pictures() == []
    monkeypatch.setenv("FEATLAB_PICTURES", "1")
    assert len(pictures()) == 1


@pytest.mark.parametrize("kind", get_args(Kind.__value__))
def test_any_result_gives_a_picture_or_none(kind):
    expected = np.arange(6.0) if kind == "curve" else np.array([[0, 1], [1, 1], [1, 0]])
    assert Comparison(expected[:2], expected, kind).picture().render()
    for yours in "text", [], 3, expected * np.nan, expected + np.inf, np.ones((3, 5)), [[1], []]:
        if picture := Comparison(yours, expected, kind).picture():
            assert picture.render()


def test_an_explorer_runs_the_students_function_or_says_why_not():
    def blank(image, levels):
        raise NotImplementedError

    def spoils_its_input(image, levels):
        result = fl.quantize(image, levels)
        image[:] = 0
        return result.tolist()

    for yours, words in (
        (blank, "Write your function"),
        (..., "Write your function"),
        (np.eye(2), "without calling it"),
        (lambda image, levels: image[levels, levels, 0], "image[levels, levels, 0]"),
        (lambda image, levels: image.ravel(), "where (512, 512) is expected"),
        (lambda image, levels: None, "return missing"),
        (lambda image, levels: image / 0, "NaN or infinity"),
    ):
        problem = explore.quantising(yours=yours).problem
        assert isinstance(problem, BadSetting) and words in str(problem)
    explorer = explore.quantising(yours=spoils_its_input)
    explorer.controls["levels"].value = 9
    assert explorer.picture.numbers["values that differ"].startswith("0 of")


@pytest.fixture
def id_file(tmp_path, monkeypatch):
    monkeypatch.delenv("FEATLAB_STUDENT", raising=False)
    monkeypatch.setattr(student, "_GIVEN_ID", None)
    monkeypatch.setattr(student, "_FOLDER", tmp_path / "exercises")
    return tmp_path / student.ID_FILE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "big5"])
def test_an_id_is_read_however_it_was_saved(id_file, encoding):
    id_file.write_bytes("# 學號\r\n\r\n B12 345\t\r\n".encode(encoding))
    assert student.student_id() == student.normalize_id("ｂ１２３４５\u3000") == "b12345"


def test_own_numbers_are_marked_and_practice_cannot_change_them(id_file, monkeypatch):
    paper = lesson00.by_hand
    assert paper.verdict(((3, 4), 70, 30)).credit == 1
    for unusable in student.ID_TEMPLATE, "one\ntwo":
        id_file.write_text(unusable)
        assert student.ID_FILE in paper.verdict(paper.solution).message
    id_file.write_text("student-01")
    paper.another()
    assert paper.verdict(paper.for_student("STUDENT-01").exercise.solution).credit == 1
    published = paper.verdict(paper.solution)
    assert published.credit == 0 and "standard numbers" in published.message
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert paper.check_another(paper._practice.exercise.solution) is None
    monkeypatch.setenv("FEATLAB_STUDENT", "")
    assert paper.verdict(paper.solution).credit == 1
    monkeypatch.setattr(student, "_GIVEN_ID", "student-02")
    assert student.student_id() == "student-02"


def test_the_dice_are_the_same_everywhere():
    # printf 'seed/0' | sha256sum, its last eight digits
    assert student.Dice("seed").integer(0, 2**32 - 1) == 0x6950C59B


def test_a_draw_whose_diagnoses_collide_is_rejected():
    def square(n):
        return str(n), Value(n * n, [Mistake(2 * n, "Doubled."), Mistake(n + 3, "Added.")], "No.")

    paper = Paper("quiz.square", square, (5,), lambda dice: (dice.integer(2, 6),))
    assert {paper.for_student(f"s{n}").question for n in range(40)} == {"4", "6"}


def test_the_manuals_examples_work():
    page = (Path(__file__).parents[1] / "docs/exercises.md").read_text(encoding="utf-8")
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(code, scope)
    for name in "counting", "disc", "mean":
        exercise = scope[name]
        assert exercise.verdict(exercise.solution).credit == 1
        assert exercise.mistakes[0].message in exercise.verdict(exercise.mistakes[0].answer).message
    assert scope["mean"].for_student("student-01").exercise.solution % 1 == 0
    assert scope["posterize"](fl.quantize).problem is None
