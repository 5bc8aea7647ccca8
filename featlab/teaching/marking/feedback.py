"""A student's feedback page: their own code and what the checks said of it, all as plain text."""

import re
from collections.abc import Iterable, Mapping

from jinja2 import Environment

from featlab.teaching.marking.answers import Cell, Issued, checks_of, exercise_of_each
from featlab.teaching.marking.attempt import Results
from featlab.teaching.marking.handins import Student

_PAGE = Environment(autoescape=True, trim_blocks=True).from_string("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Feedback for {{ name }}</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
h1 { font-size: 1.5rem; line-height: 1.25 }
h2 { font-size: 1.25rem }
h3 { font-size: 1.05rem }
span { white-space: nowrap }
h2, h3 { display: flex; justify-content: space-between; gap: 1rem; margin: 1.8rem 0 .5rem }
h2 { border-bottom: 1px solid #999 }
pre { background: #8882; padding: .6rem; font-size: .85rem; white-space: pre-wrap }
.said { border-left: 5px solid #e69f00; padding: 4px 10px; white-space: pre-wrap }
.correct { border-color: #009e73 }
.not-attempted { border-color: #999 }
</style>
<h1>Feedback for {{ name }}</h1>
<p>Each notebook was run from top to bottom, with the checks as they were handed out.</p>
{% for note in notes %}
<p class="said">{{ note }}</p>
{% endfor %}
{% for lesson, results in work.items() %}
<h2>{{ lesson }} <span>{{ "%g" % (results.values() | sum("credit")) }} / {{ results | length }}</span></h2>
{% for exercise, result in results.items() %}
<h3>{{ titles[lesson][exercise] }} <span>{{ "%g" % result.credit }} / 1</span></h3>
{% for code, error in result.work %}
<pre>{{ code | truncate(10000) }}</pre>
{% if error %}<p class="said">{{ error }}</p>{% endif %}
{% endfor %}
<p class="said {{ result.status | replace(' ', '-') }}">{{ result.message }}</p>
{% endfor %}
{% endfor %}
</html>
""")


def _titles(issued: list[Cell]) -> dict[str, str]:
    """Each exercise's heading, or else its name."""
    titles = {name: name for name in checks_of(issued)}
    for cell, name in zip(issued, exercise_of_each(issued), strict=True):
        if cell.cell_type == "markdown" and (heading := re.search("^## (.+)", cell.source, re.M)):
            titles[name] = heading[1]
    return titles


def feedback_page(student: Student, work: Mapping[str, Results], issued: Issued) -> bytes:
    name = (student.entry and student.entry.name) or student.name
    titles = {lesson: _titles(issued[lesson]) for lesson in work}
    page = _PAGE.render(name=name, notes=student.notes, work=work, titles=titles)
    return page.encode(errors="backslashreplace")


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A file name for each student, legal and distinct on any system."""
    names: dict[str, str] = {}
    for student in students:
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", student)[:60]
        stem = re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", stem)
        while f"{stem}.html".casefold() in map(str.casefold, names.values()):
            stem += "_"
        names[student] = f"{stem}.html"
    return names
