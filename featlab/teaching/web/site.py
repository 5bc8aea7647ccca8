"""The web edition: lessons, exercises, guides and the library's reference, built by Sphinx."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode

from featlab.classroom.drawing.picture import PICTURE_TYPE
from featlab.teaching.notebook_files import (
    is_checkout,
    read_notebook,
    replace_file,
    require_unused,
    shipped_course,
    write_notebook,
)
from featlab.teaching.versions import copy_materials, issue_exercises, originals
from featlab.teaching.web.reference import reference_pages

_MARKER = ".featlab-site"
_LINK = re.compile(r"(?<!!)\[([^\[\]]*)\]\(([^):#\s]+)(?:#[^)]*)?\)")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\(([^):#\s]+)\)")
_SETTINGS = {
    "project": "featlab",
    "extensions": ["myst_nb", "sphinx.ext.viewcode", "featlab.teaching.web.mathml"],
    "nb_execution_mode": "off",
    "nb_mime_priority_overrides": [("html", "application/vnd.jupyter.widget-view+json", None)],
    "nb_render_markdown_format": "myst",
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "add_module_names": False,
    "toc_object_entries_show_parents": "hide",
    "html_math_renderer": "mathml",
    "html_theme": "furo",
    "html_title": "featlab",
    "html_static_path": ["_static"],
    "html_css_files": ["course.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
}
_STYLE = """\
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math }
mtable.ams-align mtd { padding-inline: 0 }
mtable.ams-align mtd:nth-child(odd) { text-align: right; text-align: -webkit-right }
mtable.ams-align mtd:nth-child(even) { text-align: left; text-align: -webkit-left }
.formula { margin: 1em 0; padding: .3em 0; overflow: auto hidden }
article details { border-left: 3px solid var(--color-brand-primary); margin: 1em 0; padding: .2em .8em }
article summary { color: var(--color-brand-content); cursor: pointer }
"""
_WELCOME = """# featlab

A course on image features, classification and thresholding.

This is the edition for reading. Each explorer is shown as a still picture: to move its sliders, and
to have your answers checked, install featlab and run `featlab start`.
"""


def _contents(caption: str, pages: Iterable[str]) -> str:
    listed = "\n".join(pages)
    return (
        f"\n```{{toctree}}\n:caption: {caption}\n:maxdepth: 1\n\n{listed}\n```\n" if listed else ""
    )


def _stage_guide(course: Path, page: Path, source: Path, guides: list[Path]) -> None:
    """Copy a Markdown page and its pictures. A link to the checkout's other files becomes words."""

    def keep_or_unlink(link: re.Match[str]) -> str:
        target = (page.parent / link[2]).resolve()
        on_site = target in guides or target.match("notebooks/*") or target.match("exercises/*")
        return link[0] if on_site or not target.exists() else link[1]

    text = page.read_text(encoding="utf-8")
    replace_file(source / page.relative_to(course), _LINK.sub(keep_or_unlink, text).encode())
    for image in ((page.parent / name).resolve() for name in _IMAGE.findall(text)):
        replace_file(source / image.relative_to(course), image.read_bytes())


def _stage_notebook(course: Path, notebook: NotebookNode, page: Path) -> None:
    """A link to a lesson or exercise that the teacher has left out becomes words."""

    def keep_or_unlink(link: re.Match[str]) -> str:
        target = Path(page.parent.name, link[2])
        part = "solutions" if target.parent.name == "exercises" else target.parent.name
        published, own = (top / part / target.name for top in (shipped_course(), course))
        return link[1] if published.exists() and not own.exists() else link[0]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(keep_or_unlink, cell.source)
        for output in cell.get("outputs", ()):
            if picture := output.get("data", {}).pop(PICTURE_TYPE, None):
                # Sphinx links a picture that has a width to its file, which a phone can enlarge.
                cell.metadata.mystnb = {"image": {"alt": picture["alt"], "width": "100%"}}
    write_notebook(notebook, page)


def _stage(course: Path, source: Path) -> None:
    """Gather what Sphinx is to read, laid out as in the course so that links keep working."""
    lessons, exercises = originals(course / "notebooks"), issue_exercises(course)
    for lesson in lessons:
        _stage_notebook(course, read_notebook(lesson), source / "notebooks" / lesson.name)
    for name, exercise in exercises.items():
        _stage_notebook(course, exercise, source / "exercises" / f"{name}.ipynb")
    for part in ("notebooks", "exercises"):
        copy_materials(course / part, source / part)
    guides = (
        [course / "README.md", *sorted(course.glob("docs/*.md"))] if is_checkout(course) else []
    )
    for guide in guides:
        _stage_guide(course, guide, source, guides)
    reference = reference_pages()
    for name, text in reference.items():
        replace_file(source / "api" / f"{name}.rst", text.encode())
    sections = {
        "Lessons": [f"notebooks/{lesson.stem}" for lesson in lessons],
        "Exercises": [f"exercises/{name}" for name in exercises],
        "Guides": [guide.relative_to(course).with_suffix("").as_posix() for guide in guides],
        "Library": [f"api/{name}" for name in sorted(reference)],
    }
    index = _WELCOME + "".join(_contents(*section) for section in sections.items())
    # Only the pages listed: a teacher may keep notes of their own beside the notebooks.
    pages = ["index.md", *(f"{page}.*" for listed in sections.values() for page in listed)]
    settings = _SETTINGS | {"include_patterns": pages}
    replace_file(source / "index.md", index.encode())
    replace_file(source / "_static/course.css", _STYLE.encode())
    replace_file(
        source / "conf.py", "".join(f"{k} = {v!r}\n" for k, v in settings.items()).encode()
    )


def build_site(course: Path, destination: Path) -> None:
    """Any warning is an error. An earlier site is replaced only by a whole new one."""
    if not (destination / _MARKER).exists():
        require_unused(destination)
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source").resolve(), Path(scratch, "html")
        _stage(course.resolve(), source)
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(Path(scratch, "trees"))]
        sphinx = subprocess.run(
            [sys.executable, "-m", "sphinx", *options, source, built],
            capture_output=True,
            text=True,
            errors="replace",
        )
        if sphinx.returncode:
            warnings = sphinx.stderr.replace(str(source), str(course))
            raise ValueError(f"The site was not built. Mend these, and try again:\n{warnings}")
        _publish(built, destination)


def _publish(built: Path, destination: Path) -> None:
    """Take away the last build's files, and leave any others, such as .git or CNAME."""
    marker = destination / _MARKER
    earlier = marker.read_text(encoding="utf-8").splitlines() if marker.exists() else []
    for file in list(destination.rglob("*")):
        if file.is_file() and file.relative_to(destination).as_posix() in earlier:
            file.unlink()
    # Without this, GitHub Pages leaves out the folders that start with an underscore.
    (built / ".nojekyll").touch()
    files = (file.relative_to(built).as_posix() for file in built.rglob("*") if file.is_file())
    replace_file(marker, "\n".join(files).encode())
    shutil.copytree(built, destination, dirs_exist_ok=True)
