"""dask_arena.py against a real scheduler and two workers on loopback."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
TILEFISH = shutil.which(os.environ.get("TILEFISH", "tilefish"))
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]

# Tells which arena started it, and holds that arena's shard until the gate opens.
GATED_BOT = f"""
import os, pathlib, runpy, time
folder = pathlib.Path(os.environ.get("GATE_FOLDER", ""))
if "WORKER" in os.environ:
    (folder / (os.environ["WORKER"] + ".pid")).write_text(str(os.getppid()))
    while not (folder / "gate").exists():
        time.sleep(0.02)
runpy.run_path({str(SCRIPTS / "starter_bot.py")!r}, run_name="__main__")
"""


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return value


def text_of(path):
    return path.read_text() if path.exists() else ""


def is_running(pid):
    listing = ["ps", "-o", "stat=", "-p", str(pid)]
    state = subprocess.run(listing, capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def games(files):
    lines = [json.loads(line) for f in files for line in f.read_text().splitlines()]
    played = [line for line in lines if line["type"] == "game"]
    return sorted((game["seed"], game["score"], game["moves"]) for game in played)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = {}
        (folder / "bot.py").write_text(GATED_BOT)
        bot = shlex.join([sys.executable, str(folder / "bot.py")])
        self.engine = ["--engine", bot, "name=bot", "--startup", "120000"]

    def start(self, name, command):
        variables = {**os.environ, "WORKER": name, "GATE_FOLDER": str(self.folder)}
        self.processes[name] = subprocess.Popen(command, env=variables, cwd=self.folder)
        return self.processes[name]

    def boot(self):
        file = self.folder / "scheduler.json"
        scheduler = ["scheduler", "--port", "0", "--scheduler-file", str(file)]
        self.start("scheduler", [*DASK, *scheduler, *LOOPBACK, "--no-dashboard"])
        wait_for(lambda: text_of(file).endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        worker = ["worker", self.address, "--nthreads", "1", "--no-nanny"]
        for name in ("first", "second"):
            self.start(name, [*DASK, *worker, *LOOPBACK, "--no-dashboard"])

    def command(self, *flags):
        script = [sys.executable, str(SCRIPTS / "dask_arena.py")]
        where = ["--scheduler", self.address, "--tilefish", os.path.abspath(TILEFISH)]
        shards = ["--shards", "4", "--out", str(self.folder / "shards")]
        return [*script, *where, *shards, "--", *self.engine, *flags]

    def arena_of(self, worker):
        return int(wait_for(lambda: text_of(self.folder / f"{worker}.pid")))

    def games(self):
        return games((self.folder / "shards").glob("*.jsonl"))


@pytest.fixture
def cluster(tmp_path):
    assert TILEFISH, "put tilefish on PATH, or name it in TILEFISH"
    cluster = Cluster(tmp_path)
    try:
        cluster.boot()
        yield cluster
    finally:
        for process in cluster.processes.values():
            process.kill()
            process.wait()


def test_lost_shards_are_played_again_and_the_run_can_be_extended(cluster):
    run = cluster.start("client", cluster.command("--depth", "1", "--games", "8"))
    orphan, other = cluster.arena_of("first"), cluster.arena_of("second")
    cluster.processes["first"].kill()
    wait_for(lambda: not is_running(orphan))
    os.kill(other, signal.SIGKILL)
    (cluster.folder / "gate").touch()
    assert run.wait(timeout=180) == 0
    assert [game[0] for game in cluster.games()] == list(range(1, 9))

    flags = ["--depth", "1", "--games", "12"]
    subprocess.run(cluster.command(*flags), check=True, timeout=180)
    whole = cluster.folder / "whole.jsonl"
    alone = [TILEFISH, "arena", *cluster.engine, *flags, "--out", str(whole)]
    subprocess.run(alone, check=True, timeout=180)
    assert cluster.games() == games([whole])

    changed = cluster.command("--depth", "2", "--games", "12")
    refused = subprocess.run(
        changed, capture_output=True, text=True, check=False, timeout=180
    )
    assert refused.returncode == 1
    assert "limits.depth was 1 and is now 2" in refused.stderr
    assert cluster.games() == games([whole])


@pytest.mark.parametrize("victim", ["client", "scheduler"])
def test_a_run_that_is_cut_off_stops_its_workers_and_says_so(cluster, victim):
    # A shell's background job ignores SIGINT, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = cluster.command("--depth", "1", "--games", "8")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        arenas = [cluster.arena_of(worker) for worker in ("first", "second")]
        if victim == "client":
            run.send_signal(signal.SIGINT)
        else:
            cluster.processes["scheduler"].kill()
        _, stderr = run.communicate(timeout=120)
    assert run.returncode == 1
    assert stderr.count("\n") == 1 and "the same command resumes" in stderr, stderr
    wait_for(lambda: not any(map(is_running, arenas)))
