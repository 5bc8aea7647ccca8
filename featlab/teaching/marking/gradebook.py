"""Exports marks as an nbgrader gradebook, an assignment to a lesson."""

from collections.abc import Mapping
from pathlib import Path

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader.api import Base, Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine

from featlab.teaching.marking.attempt import Results


def _create(url: str) -> None:
    """Left to make the tables itself, nbgrader looks for `alembic` on PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()


def write_gradebook(database: Path, marked: Mapping[str, Mapping[str, Results]]) -> None:
    url = f"sqlite:///{database}"
    _create(url)
    lessons = {lesson: results for work in marked.values() for lesson, results in work.items()}
    # nbgrader adds a submission in pieces, and SQLAlchemy warns if it flushes between them.
    with Gradebook(url) as book, book.db.no_autoflush:
        for lesson, results in lessons.items():
            book.add_assignment(lesson)
            book.add_notebook(lesson, lesson)
            for name in results:
                book.add_grade_cell(name, lesson, lesson, max_score=1, cell_type="code")
        for student, work in marked.items():
            book.add_student(student)
            for lesson, results in work.items():
                for grade in book.add_submission(lesson, student).notebooks[0].grades:
                    grade.auto_score, grade.needs_manual_grade = results[grade.name].credit, False
                book.db.commit()
