"""The web edition, built from a small course. CI builds the whole one with `featlab site`."""

import re
from xml.etree import ElementTree

import pytest
from nbformat import v4
from playwright.sync_api import sync_playwright

from benchmarks.marking import NAME
from featlab.cli import main
from featlab.teaching.notebook_files import read_notebook, shipped_course, write_notebook
from featlab.teaching.web.mathml import to_mathml
from tests.browser import CHROMIUM


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    top = tmp_path_factory.mktemp("site")
    for part in ("notebooks", "solutions"):
        write_notebook(read_notebook(shipped_course() / part / NAME), top / "course" / part / NAME)
    assert main(["site", str(top / "site"), "--course", str(top / "course")]) == 0
    return top


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_reader_gets_formulas_pictures_links_and_search_with_no_network(top):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((top / "site/notebooks/14_otsu.html").as_uri())
        above, below = (part.bounding_box() for part in page.locator("mfrac > *").all()[:2])
        assert above["y"] + above["height"] <= below["y"]
        assert "$" not in page.inner_text("article")
        widths = page.eval_on_selector_all("article img", "all => all.map(i => i.naturalWidth)")
        assert len(widths) >= 5 and all(widths)
        answer = page.locator("details p").first
        assert not answer.is_visible()
        page.locator("summary").first.click()
        assert answer.is_visible()
        page.get_by_role("link", name="the exercises").click()
        page.wait_for_url("**/exercises/14_otsu.html")
        assert "candidates" not in page.inner_text("article")
        page.fill(".sidebar-search", "otsu")
        page.keyboard.press("Enter")
        page.wait_for_selector("ul.search a[href*='notebooks/14_otsu']")
        page.wait_for_selector("ul.search a[href*='#featlab.threshold.otsu']")
        assert [url for url in requests if not url.startswith(("file:", "data:"))] == []


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_picture_is_described_and_a_tap_enlarges_it(top):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 360, "height": 700}, has_touch=True)
        page.goto((top / "site/notebooks/14_otsu.html").as_uri())
        described = page.eval_on_selector_all("article img", "all => all.map(i => i.alt)")
        assert any("Histogram" in alt for alt in described)
        assert not [alt for alt in described if ".png" in alt or alt == "A picture"]
        page.locator("article img").first.tap()
        page.wait_for_url("**/_images/*.png")


def test_every_link_from_the_source_to_the_reference_has_its_anchor(top):
    links = {
        ((page.parent / target).resolve(), anchor)
        for page in (top / "site/_modules").rglob("*.html")
        for target, anchor in re.findall(
            r'viewcode-back" href="(.*?)#(.*?)"', page.read_text("utf-8")
        )
    }
    pages = {target: target.read_text("utf-8") for target, _ in links}
    assert links and not [a for target, a in links if f'id="{a}"' not in pages[target]]


def test_a_broken_link_fails_the_build_and_keeps_the_old_site(top, capsys, monkeypatch):
    monkeypatch.setattr("featlab.teaching.web.site.reference_pages", dict)
    lesson = v4.new_notebook(cells=[v4.new_markdown_cell("# New\n\n[gone](99_gone.ipynb)")])
    write_notebook(lesson, top / "course/notebooks/20_new.ipynb")
    before = (top / "site/index.html").read_bytes()
    assert main(["site", str(top / "site"), "--course", str(top / "course")]) == 1
    assert "99_gone.ipynb" in capsys.readouterr().err
    assert (top / "site/index.html").read_bytes() == before


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert main(["site", str(tmp_path)]) == 1
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("tex", "parts"),
    [(r"\frac58 x", ["5", "8"]), (r"\tfrac1L", ["1", "L"]), (r"\frac\pi{12}", ["π", "12"])],
)
def test_short_fractions_are_read_as_tex_reads_them(tex, parts):
    fraction = ElementTree.fromstring(to_mathml(tex, block=False)).find(".//{*}mfrac")
    assert ["".join(part.itertext()).strip() for part in fraction] == parts


def test_a_subscript_stays_beside_an_accented_letter():
    formula = ElementTree.fromstring(to_mathml(r"\bar m_n", block=False))
    assert [child.tag for child in formula] == ["mover", "msub"]
