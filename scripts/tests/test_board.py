"""Each job of `tilefish board`, in a real browser."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect
from stepper import press, tiles, tiles_of

from tilefish import Game, legal_moves, read_games, slide

MARKUP = "<img src=x onerror=alert(1)>"
OPEN = "2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2"
# Every placement after right ends the game.
TRAP = "16 4 8 8/32 2 16 2/2 32 8 32/64 2 2048 16"
BOT = """
import os, sys, tilefish
with open(sys.argv[1], "a") as pids:
    print(os.getpid(), file=pids)
def choose(board):
    if max(map(max, board)) == 4096:
        sys.exit("too hard")
    return tilefish.legal_moves(board)[-1]
tilefish.serve(choose)
"""

expect.set_options(timeout=60_000)


@contextlib.contextmanager
def serving(tilefish, folder):
    (folder / "bot.py").write_text(BOT)
    bot = shlex.join([sys.executable, str(folder / "bot.py"), str(folder / "pids")])
    command = [
        tilefish,
        "board",
        "--no-open",
        "--port=0",
        "--engine",
        bot,
        f"name={MARKUP}",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)


@pytest.fixture(scope="module")
def server(tilefish, tmp_path_factory):
    with serving(tilefish, tmp_path_factory.mktemp("board")) as served:
        yield served


@pytest.fixture
def page(browser, server):
    """Any script error, dialog or request to another address fails the test."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on(
        "request",
        lambda request: "//127.0.0.1:" in request.url or faults.append(request),
    )
    page.goto(server[1])
    yield page
    context.close()
    assert faults == []


def choose(page, label):
    page.get_by_role("radio", name=label, exact=True).check()


def paste(page, text, board=None):
    page.get_by_label("Board to paste").fill(text)
    press(page, "Set board")
    shown = [str(tile or "") for tile in tiles_of(board or text)]
    expect(page.locator(".stepper .cell")).to_have_text(shown)


def open_file(page, path):
    page.locator("[type=file]").set_input_files(path)


def test_a_board_is_set_up_by_clicks_or_keys_and_copied(page):
    choose(page, "Set up")
    press(page, "Clear")
    choose(page, "131072")
    press(page, "b1: empty")
    page.locator(".slot").nth(1).focus()
    for key in ["ArrowDown", "+", "+", "+", "-", "ArrowLeft", "+"]:
        page.keyboard.press(key)
    press(page, "Copy board")
    expect(page.locator(".message")).to_contain_text("Copied")
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == "0 131072 0 0/2 4 0 0/0 0 0 0/0 0 0 0"
    )


def test_a_bad_paste_or_upload_stays_text_and_keeps_the_game(page, tmp_path):
    paste(
        page, "array([[2,0,0,0],\n [0,4,0,0],\n [0,16,8,0],\n [1024,256,32,2]])", OPEN
    )
    paste(page, OPEN.replace("16", "17"), OPEN)
    expect(page.locator(".message")).to_contain_text("cell b3 holds 17")
    paste(page, MARKUP, OPEN)
    expect(page.locator(".message")).to_contain_text(MARKUP)
    (tmp_path / "big").write_bytes(bytes(33 << 20))
    open_file(page, tmp_path / "big")
    expect(page.locator(".message")).to_contain_text("over 32 MiB")
    assert tiles(page) == tiles_of(OPEN)
    assert page.locator("img").count() == 0


def test_risks_deepen_and_the_odds_come_when_asked(page):
    paste(page, TRAP)
    expect(page.locator(".arrow.best.left")).to_be_visible()
    expect(page.locator("[data-slide=right] .risk")).to_have_text(
        re.compile(r"(99|100)\.\d%")
    )
    expect(page.locator("[data-slide=up] .risk")).to_have_text("")
    paste(page, OPEN)
    page.wait_for_function("() => current().searches > 2 && current().depth > 3")
    expect(page.locator("h2 .note")).to_contain_text("depth")
    press(page, "Odds of reaching")
    expect(page.locator(".odds")).to_contain_text("reach 2048")
    expect(page.locator("[data-slide=left] .chance")).to_contain_text("%")


def test_play_by_keys_and_swipes_with_undo_and_a_blunder(page):
    paste(page, TRAP)
    page.get_by_label("Hints").uncheck()
    expect(page.locator(".arrow")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".message")).to_contain_text("Blunder: right")
    expect(page.locator(".remark")).to_have_text("The game is over.")
    page.keyboard.press("z")
    assert tiles(page) == tiles_of(TRAP)
    box = page.locator(".board").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"] + 110)
    page.mouse.up()
    assert tiles(page)[:3] == [16, 4, 16]
    expect(page.locator(".status")).to_have_text("After move 1. Score 16.")


def test_a_followed_game_needs_only_its_new_tiles(page):
    game = Game(3, start=OPEN, four_chance=50)
    paste(page, OPEN)
    choose(page, "Follow")
    for turn in range(6):
        expect(page.locator(".status")).to_contain_text(f"After move {turn + 1}.")
        move = page.locator(".instruction").text_content().split()[1].strip(",")
        if turn == 3:
            move = next(other for other in legal_moves(game.board) if other != move)
            page.keyboard.press(f"Arrow{move.title()}")
        slid = [tile for row in slide(game.board, move)[0] for tile in row]
        assert tiles(page) == slid
        game.slide(move)
        after = [tile for row in game.board for tile in row]
        cell = next(cell for cell in range(16) if slid[cell] != after[cell])
        page.locator(".slot").nth(cell).click(
            button="left" if after[cell] == 2 else "right"
        )


def test_an_opened_game_is_stepped_through_varied_kept_and_saved(
    page, tilefish, run, tmp_path
):
    weak = [
        "--engine",
        "tilefish",
        f"name={MARKUP}",
        "depth=1",
        "option.Evaluator=blend",
    ]
    run(tilefish, "arena", *weak, "--games", 3, "--out", tmp_path / "out")
    games = list(read_games(tmp_path / "out"))
    open_file(page, tmp_path / "out")
    expect(page.locator(".message")).to_contain_text(f"{MARKUP} on seed")
    best = max(games, key=lambda game: game.score)
    page.get_by_label("Game of the file").select_option(str(games.index(best)))
    expect(page.locator(".message")).to_contain_text(f"on seed {best.seed},")
    turns = list(best.turns())

    press(page, "First")
    press(page, "Next mistake")
    expect(page.locator(".remark")).to_contain_text("A mistake")
    number = int(page.locator(".status").text_content().split()[1])
    board, played = turns[number - 1]
    assert tiles(page) == [tile for row in board for tile in row]
    expect(page.locator(f".arrow.played.{played}")).to_be_visible()
    expect(page.locator(".mistake").first).to_be_attached()

    other = next(move for move in legal_moves(board) if move != played)
    page.keyboard.press(f"Arrow{other.title()}")
    varied = tiles(page)
    page.reload()
    assert tiles(page) == varied
    with page.expect_download() as download:
        press(page, "Save game")
    saved = json.loads(
        run(tilefish, "review", download.value.path(), "--json", "--depth", 1).stdout
    )
    assert (saved["moves"], tiles_of(saved["last_board"])) == (number, varied)
    press(page, "Back to the opened game")
    expect(page.locator(".status")).to_contain_text(
        f"Move {number} of {len(turns)}: {played}"
    )


def test_a_bot_is_watched_beside_tilefish_and_may_die(page):
    paste(page, TRAP)
    choose(page, "Watch")
    press(page, "One move")
    expect(page.locator("[data-slide=right] .tag")).to_have_text(MARKUP)
    expect(page.locator("[data-slide=left] .tag")).to_have_text("Tilefish")

    paste(page, OPEN.replace("1024", "4096"))
    press(page, "Start")
    expect(page.locator(".message")).to_contain_text("too hard")
    assert 4096 in tiles(page)

    press(page, "New game")
    page.get_by_label("Speed").fill("7")
    press(page, "Start")
    expect(page.locator(".remark")).to_have_text("The game is over.")
    press(page, "New game")
    page.get_by_label("Engine", exact=True).select_option("Tilefish")
    press(page, "Start")
    expect(page.locator(".stepper .cell.e9").first).to_be_attached()
    press(page, "Stop")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    paste(page, "131072 65536 32768 16384/8192 4096 2048 1024/512 256 128 64/8 4 2 0")
    for mode in ["Play", "Follow", "Set up", "Watch"]:
        choose(page, mode)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    fits = "cells => cells.every(cell => cell.scrollWidth <= cell.clientWidth)"
    assert page.locator(".cell").evaluate_all(fits)


def test_the_engine_goes_idle_once_the_page_is_closed(page, server):
    def cpu_ticks():
        return Path(f"/proc/{server[0].pid}/stat").read_text().split()[13:15]

    choose(page, "Watch")
    page.get_by_label("Engine", exact=True).select_option("Tilefish")
    page.get_by_label("Speed").fill("7")
    press(page, "Start")
    expect(page.locator(".stepper .cell.e7").first).to_be_attached()
    page.close()
    for _ in range(20):
        before = cpu_ticks()
        time.sleep(0.5)
        if cpu_ticks() == before:
            return
    pytest.fail("the engine is still at work")


def test_ctrl_c_leaves_no_process_and_the_page_keeps_its_game(page, tilefish, tmp_path):
    with serving(tilefish, tmp_path) as (process, address):
        page.goto(address)
        paste(page, OPEN)
        choose(page, "Watch")
        press(page, "Start")
        expect(page.locator(".status")).to_contain_text("Move")
    assert process.returncode == 130
    for pid in (tmp_path / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)
    expect(page.locator(".message")).to_contain_text("the game is kept")
    assert 1024 in tiles(page)
