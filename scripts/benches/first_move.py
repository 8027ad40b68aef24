"""Times the npm package's first move in Chromium and Firefox, from when its last file has come.

Run `npm pack` in web/ first.
"""

import functools
import shutil
import statistics
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROUNDS = 15
FIRST_MOVE = """async () => {
  const engine = await (await import("./index.js")).Engine.load();
  await engine.bestMove("2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2", { movetime: 1 });
  const files = performance.getEntriesByType("resource").filter(({ name }) => /[.](js|pack)$/.test(name));
  return performance.now() - Math.max(...files.map((file) => file.responseEnd));
}"""


class Files(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def first_move(browser: Browser, address: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        # A new tab keeps the cores busy for a moment.
        page.wait_for_timeout(1500)
        return float(page.evaluate(FIRST_MOVE))


def main() -> None:
    folder = Path(__file__).parents[2] / "web" / "dist"
    handler = functools.partial(Files, directory=str(folder))
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    with sync_playwright() as playwright:
        for kind, program, channel in [
            (playwright.chromium, "chromium", None),
            (playwright.firefox, "firefox-esr", "moz-firefox"),
        ]:
            path = shutil.which(program)
            with kind.launch(executable_path=path, channel=channel) as browser:
                times = [first_move(browser, address) for _ in range(ROUNDS)]
            spread = f"from {min(times):.0f} to {max(times):.0f}"
            print(f"{program}: median {statistics.median(times):.0f} ms, {spread}")


if __name__ == "__main__":
    main()
