"""Spreads the shards of one `tilefish arena` run over a Dask cluster.

Each shard comes back as a file in --out, and the same command again resumes them.
Every worker needs tilefish and the engines, under the same paths.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
from concurrent.futures import CancelledError
from pathlib import Path

from distributed import Client, Future, KilledWorker, get_worker, wait

EXAMPLE = """example:
  python dask_arena.py --scheduler tcp://127.0.0.1:8786 --shards 64 --out shards -- \\
      --engine tilefish name=old depth=2 --engine tilefish name=new depth=3 --games 6400
  tilefish report shards/*.jsonl"""

# The statuses with which the arena refuses a run. Trying again would not change them.
REFUSALS = (1, 2)

Outcome = tuple[int | None, str, bytes]


def is_wanted() -> bool:
    """On a worker: whether anybody still waits for the task that this thread runs."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is not None and task.state != "cancelled"


def play_shard(command: list[str], earlier: bytes) -> Outcome:
    """Runs on a worker, and returns the arena's status, its stderr and its results."""
    with tempfile.TemporaryDirectory(prefix="tilefish-") as folder:
        results = Path(folder, "shard.jsonl")
        results.write_bytes(earlier)
        try:
            arena = subprocess.Popen(
                [*command, "--out", str(results)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            return 1, f"cannot start {command[0]}: {error}\n", earlier
        guard = None
        if os.name == "posix":
            # If this worker is killed, the pipe closes and the guard ends the arena.
            script = 'read _; kill "$0"; rm -rf "$1"'
            guard = subprocess.Popen(
                ["sh", "-c", script, str(arena.pid), folder], stdin=subprocess.PIPE
            )
        # Dask cannot stop a task that has begun, so the task must see that it was dropped.
        while True:
            try:
                _, stderr = arena.communicate(timeout=0.5)
                break
            except subprocess.TimeoutExpired:
                if not is_wanted():
                    arena.terminate()
        if guard:
            guard.kill()
            guard.communicate()
        return arena.returncode, stderr.decode(errors="replace"), results.read_bytes()


def spread(client: Client, options: argparse.Namespace) -> bool:
    """Plays every shard, storing each as it comes. Returns whether all were finished."""
    has_jobs = any(word.split("=")[0] == "--jobs" for word in options.arena)
    jobs = [] if has_jobs else ["--jobs", "1"]
    command = [options.tilefish, "arena", *options.arena, *jobs]
    tries: dict[Future[Outcome], tuple[int, int]] = {}

    def file_of(shard: int) -> Path:
        return Path(options.out, f"{shard}-of-{options.shards}.jsonl")

    def submit(shard: int, retries: int) -> None:
        earlier = file_of(shard).read_bytes() if file_of(shard).exists() else b""
        words = [*command, "--shard", f"{shard}/{options.shards}"]
        future = client.submit(play_shard, words, earlier, pure=False)
        tries[future] = shard, retries

    for shard in range(1, options.shards + 1):
        submit(shard, options.retries)
    finished = 0
    while tries:
        done, _ = wait(list(tries), return_when="FIRST_COMPLETED")  # type: ignore[no-untyped-call]
        future = done.pop()
        shard, retries = tries.pop(future)
        try:
            status, stderr, results = future.result()
        except KilledWorker:
            status, stderr, results = None, "its workers kept dying\n", b""
        if results:
            partial = file_of(shard).with_suffix(".part")
            partial.write_bytes(results)
            partial.replace(file_of(shard))
        for line in stderr.splitlines():
            print(f"shard {shard}: {line}", file=sys.stderr)
        if status == 0:
            finished += 1
            print(f"{finished} of {options.shards} shards are done", file=sys.stderr)
        elif status in REFUSALS:
            return False
        elif retries > 0:
            print(f"shard {shard} was lost, and is tried again", file=sys.stderr)
            submit(shard, retries - 1)
    return bool(finished == options.shards)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--scheduler", required=True, help="the scheduler's address")
    parser.add_argument("--shards", required=True, type=int, help="how many parts")
    parser.add_argument("--out", required=True, help="a folder for the results")
    parser.add_argument(
        "--retries", type=int, default=3, help="for each lost shard (default: 3)"
    )
    parser.add_argument(
        "--tilefish",
        default=os.environ.get("TILEFISH", "tilefish"),
        help="the program on the workers (default: $TILEFISH, or tilefish)",
    )
    parser.add_argument("arena", nargs="*", help="after --, the arena's own flags")
    options = parser.parse_args()
    if options.shards < 1:
        parser.error("--shards must be at least 1")
    for flag in ("--out", "--shard", "--sprt", "--save-positions"):
        if any(word.split("=")[0] == flag for word in options.arena):
            parser.error(f"the arena's {flag} cannot be spread over shards")
    # Its log would tell of a lost scheduler in tracebacks.
    logging.disable(logging.CRITICAL)
    try:
        Path(options.out).mkdir(parents=True, exist_ok=True)
        with Client(options.scheduler) as client:  # type: ignore[no-untyped-call]
            if spread(client, options):
                return 0
        cause = "some shards are unfinished"
    except (OSError, ValueError) as error:
        cause = str(error)
    except CancelledError:
        cause = "the scheduler was lost"
    except KeyboardInterrupt:
        cause = "interrupted"
    print(f"error: {cause}; the same command resumes", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
