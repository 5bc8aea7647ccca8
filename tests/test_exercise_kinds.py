from fractions import Fraction

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import featlab as fl
from featlab.classroom import Function
from featlab.classroom.checks import lesson14, lesson15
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
