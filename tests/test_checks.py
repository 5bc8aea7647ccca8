"""Every exercise's check, on its solution and on its known wrong answers."""

from dataclasses import replace

import numpy as np
import pytest

from featlab.classroom import Function, Paper, Value, catalogue

EXERCISES = catalogue.exercises()
FUNCTIONS = {name: e for name, e in EXERCISES.items() if isinstance(e, Function)}
PAPERS = {name: e for name, e in EXERCISES.items() if isinstance(e, Paper)}
STUDENTS = [f"student-{number:02}" for number in range(60)]


@pytest.mark.parametrize("name", EXERCISES)
def test_each_known_mistake_gets_its_own_diagnosis(name):
    exercise = EXERCISES[name]
    assert exercise.verdict(...).status == "not attempted"
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        # A mistake may be written with the library's help; a student's would not be.
        verdict = without_ban(exercise).verdict(mistake.answer)
        assert verdict.status == "not yet"
        assert mistake.message in verdict.message
        assert verdict.credit < 1


def without_ban(exercise):
    return replace(exercise, forbid=[]) if isinstance(exercise, Function) else exercise


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_is_accepted(name):
    exercise = EXERCISES[name]
    assert without_ban(exercise).verdict(exercise.solution).status == "correct"


@pytest.mark.parametrize("name", EXERCISES)
def test_nonsense_earns_nothing(name):
    for answer in ("nonsense", -12345.6, [[-7, -8], [-9]], lambda *_: "nonsense", lambda *_: 1 / 0):
        verdict = EXERCISES[name].verdict(answer)
        assert (verdict.status, verdict.credit) == ("not yet", 0)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_constant_and_the_starter_earn_nothing(name):
    exercise = FUNCTIONS[name]
    first = exercise.solution(*next(iter(exercise.cases())))
    assert exercise.verdict(lambda *_: first).credit == 0
    if exercise.starter:
        assert without_ban(exercise).verdict(exercise.starter).status == "not attempted"


@pytest.mark.parametrize("name", PAPERS)
def test_a_class_of_sixty_gets_sound_problems_of_their_own(name):
    paper = PAPERS[name]
    assert paper.name == name
    problems = [paper.for_student(student) for student in STUDENTS]
    for question, exercise in problems:
        assert question.strip() and "np.int" not in question and "np.float" not in question
        assert exercise.verdict(exercise.solution).status == "correct", question
        assert exercise.verdict(paper.solution).status == "not yet", question
        assert exercise.mistakes
        for mistake in exercise.mistakes:
            verdict = exercise.verdict(mistake.answer)
            assert verdict.credit < 1 and mistake.message in verdict.message, question
        if isinstance(exercise, Value) and exercise.precision():
            places = int(exercise.precision().split()[-3])
            assert exercise.verdict(rounded(exercise.solution, places)).credit == 1, question
    assert paper.for_student(STUDENTS[0]).question == problems[0].question
    copied = [
        mine.exercise.verdict(problems[index - 1].exercise.solution).status == "correct"
        for index, mine in enumerate(problems)
    ]
    assert sum(copied) <= 3, "a neighbour's answer is too often right"


def rounded(value, places):
    if isinstance(value, list | tuple):
        return [rounded(item, places) for item in value]
    return value if isinstance(value, str) else np.round(value, places)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_right_result_passes_as_a_list_and_can_be_drawn(name):
    exercise = without_ban(FUNCTIONS[name])

    def as_lists(*case):
        result = exercise.solution(*case)
        return result.tolist() if isinstance(result, np.ndarray) else result

    verdict = exercise.verdict(as_lists)
    assert verdict.status == "correct"
    if verdict.comparison:
        assert not verdict.comparison.picture().render().cramped
