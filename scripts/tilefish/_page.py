"""The original web game in a browser page: its board read, and its keys pressed."""

import json
from dataclasses import dataclass

from playwright.sync_api import Page
from playwright.sync_api import TimeoutError as BrowserTimeoutError

from ._rules import Cells, Slide, cells_of, follows, text_of

_GO_ON = ".keep-playing-button"
_KEY_CODES = {"left": 37, "up": 38, "right": 39, "down": 40}

# The game saves itself within each key's handler, long before it draws the move.
# Early forks save nothing, and their tiles are read from the page.
_SAVED = "localStorage.getItem('gameState')"
_PRESS = f"""keyCode => {{
    document.body.dispatchEvent(
        new KeyboardEvent('keydown', {{keyCode, which: keyCode, bubbles: true}}));
    return {_SAVED};
}}"""
_NO_ANIMATION = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
        '*, ::after {animation: none !important; transition: none !important}');
    document.adoptedStyleSheets.push(sheet);
}"""
# Tiles are drawn at their old cells for one frame.
_TWO_FRAMES = """() => new Promise(done =>
    requestAnimationFrame(() => requestAnimationFrame(() => done())))"""
# A merged tile is drawn over its two halves.
_DRAWN = """() => {
    const cells = Array(16).fill(0);
    for (const tile of document.querySelectorAll('.tile-container .tile')) {
        const [, x, y] = tile.className.match(/tile-position-(\\d)-(\\d)/);
        const at = 4 * (y - 1) + (x - 1);
        cells[at] = Math.max(cells[at], tile.className.match(/tile-(\\d+)/)[1]);
    }
    const score = document.querySelector('.score-container')?.firstChild?.textContent;
    return [cells, parseInt(score) || 0, !!document.querySelector('.game-won')];
}"""
_STARTED = f"{_SAVED} || document.querySelector('.tile-container .tile')"


class PageError(Exception):
    """The page does not behave like the original game."""


@dataclass(frozen=True)
class State:
    cells: Cells
    score: int
    shows_win: bool = False


def _read_saved(text: str) -> State:
    try:
        saved = json.loads(text)
        columns = saved["grid"]["cells"]
        rows = [[tile and tile["value"] for tile in row] for row in zip(*columns)]
        shows_win = bool(saved["won"] and not saved["keepPlaying"])
        return State(cells_of(rows), int(saved["score"]), shows_win)
    except (KeyError, TypeError, ValueError) as error:
        cause = f"the page's saved game is not the original's: {error}"
        raise PageError(cause) from None


class WebGame:
    def __init__(self, page: Page, url: str, *, is_fast: bool) -> None:
        self._page, self._is_fast = page, is_fast
        response = page.goto(url, wait_until="domcontentloaded")
        if response and not response.ok:
            raise PageError(f"{url} answered with status {response.status}")
        try:
            page.wait_for_function(_STARTED)
        except BrowserTimeoutError:
            raise PageError(
                f"{url} shows no tiles and saved no gameState, so it is not the original 2048 or a copy"
            ) from None
        if is_fast:
            page.evaluate(_NO_ANIMATION)
        saved = page.evaluate(_SAVED)
        self._saves = bool(saved)
        self.state = _read_saved(saved) if saved else self._read_drawn()

    def can_go_on(self) -> bool:
        """The earliest forks end at the win."""
        return not self.state.shows_win or bool(self._page.locator(_GO_ON).count())

    def slide(self, move: Slide) -> None:
        """Plays a legal slide, and checks that the page played it too."""
        page, before = self._page, self.state.cells
        if self.state.shows_win:
            page.click(_GO_ON)
        if self._is_fast:
            saved = page.evaluate(_PRESS, _KEY_CODES[move])
        else:
            page.keyboard.press(f"Arrow{move.title()}")
            self.draw()
            saved = page.evaluate(_SAVED)
        state = _read_saved(saved) if saved else self._read_drawn()
        if not follows(before, move, state.cells):
            boards = f"{text_of(before)} to {text_of(state.cells)}"
            raise PageError(f"after {move}, the page went from {boards}")
        self.state = state

    def _read_drawn(self) -> State:
        if self._saves:
            # The game deletes its saved state once it is lost.
            self._page.wait_for_selector(".game-over", state="attached")
        self.draw()
        cells, score, shows_win = self._page.evaluate(_DRAWN)
        return State(cells_of(cells), score, shows_win)

    def draw(self) -> None:
        """Waits until the page shows the last move."""
        self._page.evaluate(_TWO_FRAMES)
