"""Plays the original 2048 web game in a browser, on past its "You win" screen."""

import argparse
import contextlib
import math
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

from ._engine import Engine, Limits, go_of
from ._errors import EngineError
from ._flags import add_engine_flags, engine_of, limits_of
from ._rules import legal_slides, text_of

try:
    from playwright.sync_api import Browser, Page, Playwright, sync_playwright
    from playwright.sync_api import Error as BrowserError

    from ._page import PageError, WebGame
except ModuleNotFoundError as error:
    if __name__ != "__main__":
        raise
    sys.exit(f"error: {error}; the web game needs it: pip install playwright")

__all__: list[str] = []

_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "$HOME/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "${PROGRAMFILES}/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Google/Chrome/Application/chrome.exe",
    "${LOCALAPPDATA}/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Microsoft/Edge/Application/msedge.exe",
)
_MOVETIME = 10
_EXAMPLE = """example:
  python -m tilefish.web http://127.0.0.1:8000/ --fast --target 4096"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m tilefish.web",
        description=__doc__,
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("url", metavar="URL", help="the game's address, or the path of its index.html")
    add("--fast", action="store_true", help="do not wait for the page to draw a move")
    add("--headless", action="store_true", help="show no window")
    add("--target", type=int, default=math.inf, metavar="TILE", help="stop at a tile")
    add("--moves", type=int, default=math.inf, metavar="N", help="stop after N moves")
    add("--screenshot", type=Path, metavar="PNG", help="save a picture at the end")
    add("--browser", metavar="PATH", help="Chromium or Chrome (default: look for one)")
    add(
        "--no-sandbox",
        action="store_true",
        help="for systems that forbid the browser's sandbox",
    )
    add(
        "--timeout",
        type=float,
        default=20000,
        metavar="MS",
        help="how long to wait for the page (default: 20000)",
    )
    add_engine_flags(parser, f"--movetime {_MOVETIME}")
    return parser


def _launch(playwright: Playwright, flags: argparse.Namespace) -> Browser:
    names = [flags.browser] if flags.browser else map(os.path.expandvars, _BROWSERS)
    path = next(filter(None, map(shutil.which, names)), None)
    if not path and flags.browser:
        sys.exit(f"error: --browser names {flags.browser!r}, which is not a program")
    if not path and not Path(playwright.chromium.executable_path).exists():
        sys.exit(
            "error: found no Chromium or Chrome; name one with --browser, "
            "or run `playwright install chromium`"
        )
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    if sys.platform == "linux" and not has_display and not flags.headless:
        sys.exit("error: there is no display for a window; add --headless")
    # Chromium's sandbox does not start as root.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    has_sandbox = not (is_root or flags.no_sandbox)
    try:
        return playwright.chromium.launch(
            executable_path=path,
            headless=flags.headless,
            chromium_sandbox=has_sandbox,
            handle_sigint=False,
        )
    except BrowserError as error:
        if has_sandbox and "sandbox" in str(error).lower():
            sys.exit(
                "error: this system forbids the browser's sandbox; add --no-sandbox"
            )
        raise


def _play(
    page: Page, engine: Engine, flags: argparse.Namespace, stop: threading.Event
) -> None:
    limits = limits_of(flags)
    if go_of(limits)[0] == "go":
        limits = Limits(movetime=_MOVETIME)
    page.set_default_timeout(flags.timeout)
    game, moves = WebGame(page, flags.url, is_fast=flags.fast), 0

    def progress() -> str:
        state = game.state
        return f"{moves} moves, score {state.score}, largest tile {max(state.cells)}"

    try:
        while moves < flags.moves and max(game.state.cells) < flags.target:
            if stop.is_set() or not game.can_go_on():
                break
            move = engine.best_move(game.state.cells, **limits)
            if move is None:
                break
            game.slide(move)
            moves += 1
            if sys.stderr.isatty():
                print(progress(), end="\r", file=sys.stderr)
        if flags.screenshot:
            game.draw()
            flags.screenshot.write_bytes(page.screenshot(animations="disabled"))
    finally:
        end = "stopped" if legal_slides(game.state.cells) else "game over"
        with contextlib.suppress(OSError):
            report = f"{end}: {progress()}\n{text_of(game.state.cells)}\n"
            os.write(sys.stdout.fileno(), report.encode())


def _main() -> int:
    parser = _parser()
    flags = parser.parse_args()
    if flags.moves < 0 or flags.target < 2 or not flags.timeout > 0:
        parser.error("--moves, --target and --timeout need positive numbers")
    if flags.screenshot and not flags.screenshot.parent.is_dir():
        parser.error(f"--screenshot: there is no folder {flags.screenshot.parent}")
    if "://" not in flags.url:
        if not os.path.isfile(flags.url):
            parser.error(f"{flags.url} is no file; an address starts with http(s)://")
        flags.url = Path(flags.url).resolve().as_uri()
    # Playwright hangs if an exception lands inside a call, so Ctrl-C waits for the move.
    stop = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        with engine_of(flags) as engine, sync_playwright() as playwright:
            browser = _launch(playwright, flags)
            # Tall enough for the whole board.
            page = browser.new_page(viewport={"width": 620, "height": 800})
            _play(page, engine, flags, stop)
    except (BrowserError, EngineError, OSError, PageError, ValueError) as error:
        if not stop.is_set():
            print(
                f"error: {str(error).partition('Call log:')[0].strip()}",
                file=sys.stderr,
            )
            return 1
    return 130 if stop.is_set() else 0


if __name__ == "__main__":
    sys.exit(_main())
