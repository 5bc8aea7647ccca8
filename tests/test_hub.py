"""Two students' week on the server of docs/server.md, on tablets. The tests follow one another."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import numpy as np
import pytest
from PIL import Image

from featlab.classroom.student import read_id
from tests.browser import (
    NOTEBOOK,
    SCREEN,
    changes_pixels,
    chromium,
    new_page,
    open_notebook,
    run_all,
    wait_for_cells,
)
from tests.hub import ALLOWED, HOST, HOW, INSTALLATION, LESSON, account, classroom, run

pytestmark = pytest.mark.skipif(not ALLOWED, reason=HOW)
EXERCISE = "exercises/14_otsu.ipynb"
PANEL = "jupyterapp.shell.currentWidget"
EXPOSED = "c.Spawner.args = ['--LabApp.expose_app_in_browser=True']\n"
READ = "import sys; open(sys.argv[1], 'rb').read()"
CONNECT = "import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])"


@pytest.fixture(scope="module")
def room():
    with classroom(students=2) as room:
        room.hand_out("--lesson", "14", "--own-numbers")
        room.start(EXPOSED)
        yield room


@pytest.fixture(autouse=True)
def _show_the_log_with_a_failure(room):
    yield
    print(room.log.read_text()[-8000:])


@pytest.fixture(scope="module")
def browser(room):
    with chromium() as browser:
        yield browser


def tablet(browser, **options):
    return new_page(browser, 768, 1024, has_touch=True, **options)


def sign_in(page, room, name, password):
    page.goto(room.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").tap()


def log_in(page, room, student):
    sign_in(page, room, student.name, student.password)
    page.wait_for_selector(f"{NOTEBOOK} .jp-Cell", state="attached")
    page.evaluate("async () => { await jupyterapp.restored }")
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status == 'idle'")
    wait_for_cells(page)
    return page


def file_menu(page, item):
    page.get_by_role("menuitem", name="File", exact=True).tap()
    page.locator(".lm-Menu").get_by_text(item, exact=True).filter(visible=True).tap()


def save(page):
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    page.wait_for_function(f"!{PANEL}.context.model.dirty")


def slider_moves(page):
    explorer = page.locator(".featlab-explorer", has=page.locator(".noUi-handle")).first
    track, screen = explorer.locator(".noUi-base").first, explorer.locator(f"{SCREEN}[width]")
    screen.wait_for()
    track.scroll_into_view_if_needed()
    spot = {"x": 0.9 * track.bounding_box()["width"], "y": 1}
    return changes_pixels(page, screen, lambda: track.tap(position=spot))


def names(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob("[!.]*/*.ipynb"))


@pytest.fixture(scope="module")
def pages(browser, room):
    return [log_in(tablet(browser), room, student) for student in room.students]


def test_only_the_class_logs_in_and_only_with_its_passwords(browser, room):
    first, second = room.students
    with account(room.folder) as outsider, tablet(browser) as page:
        for name, password in [(first.name, second.password), (outsider.name, outsider.password)]:
            sign_in(page, room, name, password)
            page.get_by_text("Invalid username or password").wait_for()
        assert not (outsider.home / "course").exists()


def test_a_first_login_makes_the_course_and_opens_its_lesson(room, pages):
    for student, page in zip(room.students, pages, strict=True):
        course = student.home / "course"
        assert page.url.startswith(f"http://{student.name}.{HOST}:")
        assert page.evaluate(f"{PANEL}.context.path") == LESSON
        assert names(course) == [EXERCISE, LESSON]
        assert {path.stat().st_uid for path in student.home.rglob("*")} == {student.uid}
        assert read_id(course / "student-id.txt") == student.name
        assert not page.evaluate("jupyterapp.commands.hasCommand('debugger:continue')")
        assert "Jupyter news" not in page.locator("body").inner_text()


def test_the_lesson_runs_with_nothing_to_compile_and_its_slider_moves(room, pages):
    for student, page in zip(room.students, pages, strict=True):
        cache = student.home / ".cache/featlab-numba"
        compiled = {path: path.stat().st_mtime for path in cache.rglob("*.nb?")}
        run_all(page)
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        assert compiled == {path: path.stat().st_mtime for path in cache.rglob("*.nb?")} != {}
        assert slider_moves(page)


def test_a_photo_of_over_10_megabytes_is_uploaded(pages, tmp_path):
    page, photo = pages[0], tmp_path / "photo.png"
    noise = np.random.default_rng(0).integers(256, size=(3000, 4000), dtype=np.uint8)
    Image.fromarray(noise).save(photo, compress_level=0)
    assert photo.stat().st_size > 11e6
    explorer = page.locator(".featlab-explorer", has=page.locator(".widget-upload")).first
    with page.expect_file_chooser() as chooser:
        explorer.locator(".widget-upload").tap()
    assert changes_pixels(page, explorer.locator(SCREEN), lambda: chooser.value.set_files(photo))
    explorer.get_by_text("photo.png, shown reduced from 4000×3000").wait_for()
    save(page)


def test_neither_student_can_read_the_others_files_or_reach_their_kernel(room, pages):
    for owner, other in (room.students, room.students[::-1]):
        (connection,) = (owner.home / ".runtime").glob("kernel-*.json")
        kernel = json.loads(connection.read_text())
        server = next(p for p in owner.processes() if "jupyterhub.singleuser" in p.cmdline())
        for code, path in [
            (READ, owner.home / "course" / EXERCISE),
            (READ, connection),
            (READ, f"/proc/{server.pid}/environ"),
            (CONNECT, f"{kernel['ip']}-{kernel['iopub_port']}"),
        ]:
            assert owner.python(code, path).returncode == 0
            assert "PermissionError" in other.python(code, path).stderr
        token = server.environ()["JUPYTERHUB_API_TOKEN"]
        assert not any(token in " ".join(p.cmdline()) for p in owner.processes())


def test_each_student_is_served_by_their_own_server_alone(pages):
    for own, other in (pages, pages[::-1]):
        files = [page.url.partition("/lab")[0] + "/files/student-id.txt" for page in (own, other)]
        with own.expect_popup() as opened:
            own.evaluate("window.open()")
        with opened.value as tab:
            assert [tab.goto(url, timeout=240_000).status for url in files] == [200, 403]


def test_every_port_is_on_loopback_and_asks_for_a_login(room, pages):
    def listening(process):
        return [c.laddr for c in process.net_connections("tcp") if c.status == "LISTEN"]

    family = [room.hub, *room.hub.children(recursive=True)]
    assert {address.ip for process in family for address in listening(process)} == {"127.0.0.1"}
    urls = [f"http://127.0.0.1:{room.proxy_port}/api/routes"]
    for student in room.students:
        server = next(p for p in student.processes() if "jupyterhub.singleuser" in p.cmdline())
        (address,) = listening(server)
        urls.append(f"http://127.0.0.1:{address.port}/user/{student.name}/api/contents")
    for url in urls:
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(url, timeout=240)


def test_a_student_reads_no_secret_of_the_hubs_and_changes_nothing_shared(room, pages):
    student = room.students[0]
    for secret in (room.state / "cookie-secret", room.state / "jupyterhub.sqlite"):
        assert secret.exists() and "PermissionError" in student.python(READ, secret).stderr
    writable = """import os, pathlib, sys
print([p for p in [*pathlib.Path(sys.prefix).rglob("*"), sys.argv[1]] if os.access(p, os.W_OK)])"""
    assert student.python(writable, room.handout).stdout == "[]\n"
    where = student.python("import featlab; print(featlab.__file__)").stdout
    assert where.startswith(str(INSTALLATION))


def test_the_next_login_upgrades_keeps_the_answer_and_reopens_the_lesson(room, pages):
    student, page = room.students[0], pages[0]
    course = student.home / "course"
    answer = open_notebook(page, EXERCISE).locator(".jp-CodeCell").first
    answer.locator(".cm-content").tap()
    page.keyboard.press("Control+End")
    page.keyboard.type("\nfrom featlab.classroom import student; print('ID', student.student_id())")
    page.keyboard.press("Control+Enter")
    answer.get_by_text(f"ID {student.name}").wait_for()
    save(page)
    with page.expect_download() as hand_in:
        file_menu(page, "Download")
    assert student.name in hand_in.value.path().read_text()
    with page.expect_response(
        lambda r: (
            "/workspaces/" in r.url
            and f'"current":"notebook:{LESSON}' in (r.request.post_data or "")
        )
    ):
        open_notebook(page, LESSON)
    file_menu(page, "Log Out")
    page.get_by_label("Password").wait_for()

    solution = room.course / "solutions/14_otsu.ipynb"
    notebook = nbformat.read(solution, 4)
    notebook.cells[0].source += "\n\nDue on Friday."
    nbformat.write(notebook, solution)
    room.hand_out("--lesson", "0")
    log_in(page, room, student)

    assert len(names(course)) == 4 and len(names(room.students[1].home / "course")) == 2
    cells = "\n".join(cell.source for cell in nbformat.read(course / EXERCISE, 4).cells)
    assert "Due on Friday." in cells and "student.student_id()" in cells
    assert page.evaluate(f"{PANEL}.context.path") == LESSON
    assert "model not found" not in page.locator(NOTEBOOK).inner_text()
    page.get_by_role("button", name="Make it live").first.tap()
    assert slider_moves(page)


def test_with_tls_and_a_broken_handout_a_student_still_reaches_their_work(browser, room, pages):
    for page in pages:
        page.close()
    key, certificate = room.state / "key.pem", room.state / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={HOST}"]
    run("openssl", *request, "-keyout", key, "-out", certificate)
    tls = f"""c.JupyterHub.bind_url = f"https://127.0.0.1:{{port}}"
c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = "{certificate}", "{key}" """
    room.start(EXPOSED + tls, "https")
    room.handout.chmod(0o600)
    student = room.students[1]
    with tablet(browser, ignore_https_errors=True) as page:
        sign_in(page, room, student.name, student.password)
        page.locator(".jp-FileEditor").get_by_text("was not updated").wait_for()
        assert open_notebook(page, EXERCISE).is_visible()
        assert any(cookie["name"].startswith("__Host-") for cookie in page.context.cookies())
