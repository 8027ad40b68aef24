"""The package as a stranger gets it."""

import os
import sys
import tomllib
import venv
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent

GAME = """
import importlib.resources, random, sys, tilefish
assert tilefish.__file__.startswith(sys.prefix)
assert importlib.resources.files(tilefish).joinpath("py.typed").is_file()
random.seed(1)
board, moves = [[0] * 4 for _ in range(4)], 0
with tilefish.Engine(options={"Evaluator": "blend"}) as engine:
    while True:
        empty = [(r, c) for r in range(4) for c in range(4) if not board[r][c]]
        row, column = random.choice(empty)
        board[row][column] = 2
        if not (move := engine.best_move(board, depth=1)):
            break
        board, moves = tilefish.slide(board, move)[0], moves + 1
print(moves, len(tilefish.legal_moves(board)))
"""


def test_it_plays_a_game_from_a_fresh_virtual_environment(tilefish, tmp_path, run):
    pip, python = [sys.executable, "-m", "pip"], tmp_path / "env" / "bin" / "python"
    run(*pip, "wheel", "--no-index", "--no-build-isolation", SCRIPTS, cwd=tmp_path)
    venv.create(tmp_path / "env", symlinks=True)
    run(*pip, "--python", python, "install", "--no-index", *tmp_path.glob("*.whl"))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "tilefish").symlink_to(tilefish)
    stranger = {"cwd": tmp_path, "env": {"PATH": os.fspath(tmp_path / "bin")}}
    moves, legal = map(int, run(python, "-c", GAME, **stranger).stdout.split())
    assert (moves > 50, legal) == (True, 0)
    web = run(python, "-m", "tilefish.web", "index.html", status=1, **stranger)
    assert "pip install playwright" in web.stderr


def test_its_version_is_the_crates():
    package = tomllib.loads((SCRIPTS / "pyproject.toml").read_text())["project"]
    crate = tomllib.loads((SCRIPTS.parent / "Cargo.toml").read_text())["package"]
    assert package["version"] == crate["version"]
