"""A class moving sliders on the server of docs/server.md: the latency, and what each student costs.

    .ci/hub -m benchmarks.hub [--students 20] [--seconds 10]

Each student has an account, a server and a kernel, runs lesson 14 as far as its first slider, and
sends what JupyterLab sends for a move. The clock runs from then until the picture has come back
through the proxy, so it leaves out the network and the browser. The clients share the machine.
"""

import argparse
import json
import os
import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import nbformat
import numpy as np
import psutil
import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import deserialize_binary_message

from benchmarks.timing import print_table
from tests.hub import ALLOWED, HOST, HOW, LESSON, classroom

PATIENCE = 300
SLIDERS = ("IntSliderModel", "FloatSliderModel")
# The benchmark starts the servers through the hub's API. Logging in is left to the test.
SERVICE = """
c.JupyterHub.services = [dict(name="benchmark", api_token="{}")]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [dict(name="benchmark", services=["benchmark"], scopes=scopes)]
"""


class Student:
    def __init__(self, room, account, token):
        self.account, self.port = account, room.port
        self.host, self.base = f"{account.name}.{HOST}:{room.port}", f"/user/{account.name}/api"
        self.headers = {"Authorization": f"token {token}"}
        self.session, self.dice, self.slider = Session(), random.Random(account.uid), None

    def post(self, host, path):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request("POST", path, "{}", self.headers | {"Host": host})
            reply = connection.getresponse()
            assert reply.status < 300, (path, reply.status, reply.read())
            return reply.read()

    def arrive(self):
        hub, user = f"{HOST}:{self.port}", f"/hub/api/users/{self.account.name}"
        self.post(hub, user)
        self.post(hub, f"{user}/server")
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request("GET", f"{user}/server/progress", headers=self.headers)
            assert b'"ready": true' in (progress := connection.getresponse().read()), progress
        kernel = json.loads(self.post(self.host, f"{self.base}/kernels"))["id"]
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{self.port}{self.base}/kernels/{kernel}/channels",
            PATIENCE,
            header=self.headers,
            host=self.host,
            suppress_origin=True,
            skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"],
        )
        lesson = nbformat.read(self.account.home / "course" / LESSON, 4)
        self.cells = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
        while not self.slider:
            self.run_cell()

    def ask(self, kind, content):
        """Send a message, and yield the answers to it until the kernel is idle."""
        message = self.session.msg(kind, content) | {"channel": "shell"}
        self.socket.send(json.dumps(message, default=str))
        while True:
            frame = self.socket.recv()
            answer = (json.loads if isinstance(frame, str) else deserialize_binary_message)(frame)
            if answer["parent_header"].get("msg_id") == message["msg_id"]:
                assert answer["msg_type"] != "error", answer["content"]
                if answer["content"].get("execution_state") == "idle":
                    return
                yield answer

    def run_cell(self):
        for answer in self.ask("execute_request", {"code": self.cells.pop(0), "silent": False}):
            state = answer["content"]["data"]["state"] if answer["msg_type"] == "comm_open" else {}
            if state.get("_model_name") in SLIDERS and not self.slider:
                self.slider = state | {"id": answer["content"]["comm_id"]}

    def move(self):
        """Milliseconds until the new picture."""
        slider = self.slider
        values = np.arange(slider["min"], slider["max"], slider["step"]).tolist()
        slider["value"] = self.dice.choice([v for v in values if v != slider["value"]])
        data = {"method": "update", "state": {"value": slider["value"]}, "buffer_paths": []}
        start = time.perf_counter()
        answers = self.ask("comm_msg", {"comm_id": slider["id"], "data": data})
        pictures = [time.perf_counter() for answer in answers if answer.get("buffers")]
        return 1000 * (pictures[0] - start)

    def play(self, seconds, pause):
        """Move the slider, with pauses of this mean length, at random."""
        times, end = [], time.monotonic() + seconds
        while (due := time.monotonic() + self.dice.uniform(0, 2 * pause)) < end:
            time.sleep(max(0, due - time.monotonic()))
            times.append(self.move())
        return times


def megabytes(processes):
    """Proportional set size: a page that several processes share is divided between them."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(room, students, seconds, pool):
    start = time.monotonic()
    list(pool.map(Student.arrive, students))
    waited, everything = time.monotonic() - start, [room.hub, *room.hub.children(recursive=True)]
    cost = np.mean([cpu_seconds(student.account.processes()) for student in students])
    print(
        f"On {os.cpu_count()} cores, {len(students)} students who arrived at once all had a slider "
        f"after {waited:.0f} s. An arrival takes {cost:.1f} s of CPU."
    )
    list(pool.map(Student.move, students))

    def row(label, players, pause):
        before = cpu_seconds(everything)
        times = np.concatenate(list(pool.map(lambda s: s.play(seconds, pause), players)))
        cost = 1000 * (cpu_seconds(everything) - before) / len(times)
        return label, len(times) / seconds, *np.percentile(times, [50, 95]), cost

    plans = [
        ("1, dragging", students[:1], 0),
        (f"{len(students)}, each a move about every second", students, 1),
        (f"{len(students)}, all dragging", students, 0),
    ]
    header = ["Students", "Moves a second", "Median, ms", "95th centile, ms", "CPU a move, ms"]
    print_table(header, (row(*plan) for plan in plans))

    def memory(student, program):
        return megabytes(p for p in student.account.processes() if program in p.cmdline())

    servers = [memory(student, "jupyterhub.singleuser") for student in students]
    kernels = [memory(student, "ipykernel_launcher") for student in students]
    shared = megabytes(p for p in everything if p.uids().real == 0)
    while students[0].cells:
        students[0].run_cell()
    rows = [
        ("Hub and proxy", shared),
        ("A student's server, mean", np.mean(servers)),
        ("A kernel at the first slider, mean", np.mean(kernels)),
        ("A kernel after the whole lesson", memory(students[0], "ipykernel_launcher")),
    ]
    print_table(["Memory", "MB"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, choices=range(1, 61), default=20, metavar="1..60")
    parser.add_argument("--seconds", type=int, choices=range(3, 61), default=10, metavar="3..60")
    arguments, token = parser.parse_args(), secrets.token_hex()
    if not ALLOWED:
        parser.error(HOW)
    if psutil.virtual_memory().available < 500e6 * arguments.students:
        parser.error("This machine has under 500 MB free for each student. Ask for fewer.")
    # The classroom closes first, which ends any client that is still waiting.
    with ThreadPoolExecutor(arguments.students) as pool, classroom(arguments.students) as room:
        room.hand_out("--lesson", "14")
        room.start(SERVICE.format(token))
        students = [Student(room, account, token) for account in room.students]
        measure(room, students, arguments.seconds, pool)


if __name__ == "__main__":
    main()
