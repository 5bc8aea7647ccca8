"""Enters results in an nbgrader gradebook, which adds them up."""

from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode, v4
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ComputeChecksums, SaveAutoGrades, SaveCells

from featlab.teaching.marking.attempt import Result

# By lesson, then by exercise.
Work = Mapping[str, Mapping[str, Result]]


def _graded(results: Mapping[str, Result]) -> NotebookNode:
    """A grade cell for each exercise, whose only output is its credit.

    nbgrader gives full marks to a cell with no output, and none to one that printed a warning, so
    it is never shown what the cell really gave.
    """
    notebook = v4.new_notebook()
    for name, result in results.items():
        credit = v4.new_output("execute_result", {"text/plain": f"{result.credit:.2f}"})
        kind = {"grade": True, "locked": True, "solution": False, "task": False}
        grading = kind | {"grade_id": name, "points": 1, "schema_version": 3}
        notebook.cells.append(v4.new_code_cell(metadata={"nbgrader": grading}, outputs=[credit]))
    return notebook


def record(database: Path, marked: Mapping[str, Work]) -> dict[tuple[str, str], dict[str, float]]:
    """Make the gradebook, an assignment to a lesson. Returns the scores by (student, lesson)."""
    url, scores, known = f"sqlite:///{database}", {}, set()
    for student, work in marked.items():
        for lesson, results in work.items():
            where = {"db_url": url, "assignment": lesson, "notebook": lesson, "student": student}
            notebook, resources = _graded(results), {"nbgrader": where}
            if lesson not in known:
                known.add(lesson)
                with Gradebook(url) as book:
                    book.add_assignment(lesson)
                SaveCells().preprocess(*ComputeChecksums().preprocess(notebook, resources))
            # nbgrader adds a submission in pieces, and SQLAlchemy warns if it flushes between them.
            with Gradebook(url) as book, book.db.no_autoflush:
                book.update_or_create_student(student)
                book.add_submission(lesson, student)
            SaveAutoGrades().preprocess(notebook, resources)
            with Gradebook(url) as book:
                grades = book.find_submission_notebook(lesson, lesson, student).grades
                scores[student, lesson] = {grade.name: grade.score for grade in grades}
    return scores
