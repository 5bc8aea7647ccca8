"""The server of docs/server.md on loopback, with throw-away accounts. Its test and benchmark share this."""

import os
import secrets
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path

import psutil

# The environment that `.ci/hub` installs. Naming it is the consent to make system accounts.
INSTALLATION = Path(os.environ.get("FEATLAB_HUB", ""))
ALLOWED = bool(os.environ.get("FEATLAB_HUB")) and os.name == "posix" and os.geteuid() == 0
HOW = "It makes system accounts, so it runs only as root and through .ci/hub"
HOST = "featlab.localhost"
LESSON = "notebooks/14_otsu.ipynb"
# Nothing is activated.
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin"}


def run(*words, **options):
    done = subprocess.run(
        list(map(str, words)), env=ENVIRONMENT, capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def end(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=10)


@dataclass
class Account:
    name: str
    uid: int
    home: Path
    password: str = field(repr=False)

    def processes(self):
        everyone = psutil.process_iter(["uids", "status"])
        return [
            p for p in everyone if p.info["uids"].real == self.uid and p.info["status"] != "zombie"
        ]

    def python(self, code, *arguments):
        """Run the code as this account."""
        return subprocess.run(
            [INSTALLATION / "bin/python", "-I", "-c", code, *map(str, arguments)],
            user=self.name,
            group=self.name,
            extra_groups=[],
            cwd="/",
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )


@contextmanager
def account(homes, *groups):
    # A number that no process has, so that whatever runs under it later was started here.
    taken = {process.info["uids"].real for process in psutil.process_iter(["uids"])}
    taken |= {int(line.split(":")[2]) for line in run("getent", "passwd").splitlines()}
    uid = secrets.choice([number for number in range(50_000, 60_000) if number not in taken])
    name = f"student-{secrets.token_hex(4)}"
    made = Account(name, uid, homes / name, secrets.token_urlsafe())
    # Should this process be killed outright, the account still lapses.
    options = ["--uid", uid, "--expiredate", date.today() + timedelta(2), "--no-log-init"]
    options += ["--user-group", "--groups", ",".join(groups), "--shell", "/bin/bash"]
    # Open to all, as many systems make a home.
    options += ["--create-home", "--home-dir", made.home, "--key", "HOME_MODE=0755"]
    run("useradd", *options, name)
    try:
        run("chpasswd", input=f"{name}:{made.password}")
        yield made
    finally:
        try:
            end(made.processes())
        finally:
            run("userdel", "--force", name)


class Classroom:
    """A teacher's course, its hand-out, and a hub that serves it to a system group."""

    def __init__(self, folder, group):
        self.folder, self.group, self.students = folder, group, []
        self.course, self.handout = folder / "teacher/course", folder / "handout.zip"
        self.state, self.log = folder / "state", folder / "teacher/hub.log"
        self.course.parent.mkdir(mode=0o700)
        self.hub = None
        self.featlab("update", "--folder", self.course)

    def featlab(self, *words):
        state = f"FEATLAB_STATE_DIR={self.course.parent}"
        return run("env", state, INSTALLATION / "bin/featlab", *words, cwd=self.folder, umask=0o022)

    def hand_out(self, *options):
        self.featlab("student-copy", self.handout, "--course", self.course, *options)

    def start(self, settings="", scheme="http"):
        """Start the hub, or start it again. `settings` may use `port`."""
        # The hub gives its proxy only ten seconds to start, which a busy machine can miss.
        for _ in range(3):
            self.stop()
            self._launch(settings, scheme)
            deadline = time.monotonic() + 300
            while self.hub.poll() is None and time.monotonic() < deadline:
                if "JupyterHub is now running" in self.log.read_text():
                    return
                time.sleep(0.3)
        raise AssertionError(self.log.read_text())

    def _launch(self, settings, scheme):
        self.port, hub_port, self.proxy_port = free_ports(3)
        self.url = f"{scheme}://{HOST}:{self.port}"
        config = self.course.with_name("jupyterhub_config.py")
        config.write_text(
            "from featlab.teaching.hub.config import configure\n"
            f"configure(c, '{self.handout}', '{self.url}', '{self.group}', '{self.state}')\n"
            f"c.JupyterHub.hub_port, port = {hub_port}, {self.port}\n"
            f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{self.proxy_port}'\n{settings}\n"
        )
        with self.log.open("w") as log:
            self.hub = psutil.Popen(
                [INSTALLATION / "bin/jupyterhub", "-f", config],
                env=ENVIRONMENT,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def stop(self):
        if self.hub and self.hub.poll() is None:
            family = [self.hub, *self.hub.children(recursive=True)]
            try:
                self.hub.terminate()
                psutil.wait_procs([self.hub], timeout=60)
            finally:
                end(family)


@contextmanager
def classroom(students):
    assert ALLOWED, HOW
    with ExitStack() as stack:
        # Being told to stop must remove the accounts too.
        for ending in (signal.SIGTERM, signal.SIGHUP):
            stack.callback(signal.signal, ending, signal.signal(ending, signal.default_int_handler))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hub-", dir="/tmp")))
        folder.chmod(0o755)
        run("groupadd", group := f"class-{secrets.token_hex(4)}")
        stack.callback(run, "groupdel", group)
        room = Classroom(folder, group)
        room.students = [stack.enter_context(account(folder, group)) for _ in range(students)]
        stack.callback(room.stop)
        yield room
