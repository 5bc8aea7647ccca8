"""The checks judge model-written answers, which were made from the questions alone.

tests/answers holds a folder for each imagined student. An answer starts with `# %% EXERCISE`.
"""

import linecache
import re
from pathlib import Path

import pytest

from featlab.teaching.exercises import checked_exercise, without_answers
from featlab.teaching.notebook_files import read_notebook
from featlab.teaching.versions import originals

ROOT = Path(__file__).parents[1]
# Rounding breaks a tie between two different splits either way, so no fair check can ask for one.
LET_PASS = {("wrong-2", "search")}


def answers_for(number):
    for file in sorted(ROOT.glob(f"tests/answers/*/lesson{number}.py")):
        _, *parts = re.split(r"^# %% (\w+).*\n", file.read_text("utf-8"), flags=re.M)
        for name, code in zip(parts[::2], parts[1::2], strict=True):
            yield file.parent.name, name, code


def run(code, scope, name="cell"):
    filename = f"<{name}>"
    linecache.cache[filename] = len(code), None, code.splitlines(True), filename
    exec(compile(code, filename, "exec"), scope)


def verdicts(solution):
    """Each answer's author, exercise, code and verdict, with the earlier exercises answered rightly."""
    blank = {cell.id: cell.source for cell in without_answers(solution).cells}
    number = re.search(r"lesson(\d\d) as exercise", "".join(blank.values()))[1]
    scope, section = {"__name__": "__main__"}, []
    for cell in solution.cells:
        if cell.cell_type != "code" or {"explorer", "explanation"} & {
            *cell.metadata.get("tags", ())
        }:
            continue
        if not (name := checked_exercise(cell)):
            section.append(cell)
            continue
        last = max(i for i, c in enumerate(section) if c.metadata.nbgrader.solution)
        for author, _, code in (answer for answer in answers_for(number) if answer[1] == name):
            own = dict(scope)
            for index, given in enumerate(section):
                run(blank[given.id], own)
                if index == last:
                    run(code, own, f"{author}-{name}")
            run(re.sub(r"^(exercise\.\w+)\.check", r"_ = \1.verdict", cell.source, flags=re.M), own)
            yield author, name, code, own["_"]
        for given in section:
            run(given.source, scope)
        section = []


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", originals(ROOT / "solutions"), ids=lambda path: path.stem)
def test_right_answers_pass_and_wrong_ones_do_not(path):
    judged = list(verdicts(read_notebook(path)))
    assert len(judged) == len(list(answers_for(path.name[:2]))) > 0
    assert not [
        (author, name, verdict.message)
        for author, name, _, verdict in judged
        if (verdict.status == "correct") != author.startswith("right")
        and (author, name) not in LET_PASS
    ]
