// The four things to do on the board: play, follow a game played elsewhere, set up, and watch.

const SPEEDS = [1, 2, 4, 8, 20, 60, 300, Infinity];
// A followed game's slide is chosen after this many searches, and then stays.
const SEARCHES_TO_FOLLOW = 2;

/** While an engine is being watched, an object that stands for that run. */
let watching = null;
let [brush, newExponent] = [1, 1];

function radios(label, choices, choose, attributes = {}) {
  return html("div", { role: "radiogroup", "aria-label": label, ...attributes }, ...choices.map(([value, face], index) =>
    html("label", {}, html("input", { type: "radio", name: label, value, checked: index === 0 && "", change: () => choose(value) }), face)));
}

const swatch = (exponent) => [exponent, html("span", { class: `swatch e${exponent}` }, exponent ? String(2 ** exponent) : "empty")];
const exponents = Array.from({ length: MAX_EXPONENT }, (_, at) => at + 1);

const hintsBox = html("input", { type: "checkbox", change: () => setHints(hintsBox.checked) });
const instruction = html("p", { class: "instruction", role: "status" });
const engineChoice = html("select", { "aria-label": "Engine" }, ...["Tilefish", ...data.bots].map((name) => html("option", {}, name)));
engineChoice.selectedIndex = Math.min(1, data.bots.length);
const speed = html("input", { type: "range", min: 0, max: SPEEDS.length - 1, value: 2, "aria-label": "Speed", input: () => drawModes() });
const speedText = html("span", { class: "note" });
const watchButton = button("Start", () => (watching ? stopWatching() : watch(false)), { class: "primary" });
const row = (...children) => html("div", { class: "row" }, ...children);

const MODES = {
  play: ["Play", row(button("New game", () => restart()), button("Undo", () => takeBack()), html("label", {}, hintsBox, " Hints")),
    note("Slide with the arrow keys, WASD or a swipe. Z undoes, and H turns hints on and off.")],
  follow: ["Follow", instruction,
    row(radios("New tile", [1, 2].map(swatch), (exponent) => (newExponent = exponent), { class: "palette" }), button("Undo", () => takeBack())),
    note("Set up the other game's board first. A right click places a 4. If you played another slide, press its key.")],
  setup: ["Set up", radios("Tile", [...exponents, 0].map(swatch), (exponent) => (brush = exponent), { class: "palette" }),
    row(button("Clear", () => setBoard(Array(16).fill(0)))),
    note("Choose a tile and click cells; a second click empties one. On a cell, + and − change its tile.")],
  watch: ["Watch", row(engineChoice, watchButton, button("One move", () => watch(true)), button("New game", () => restart())), row(speed, speedText),
    note(data.bots.length ? "A red arrow is the engine's slide, where Tilefish would play the green one." : "To watch your own bot, start the board with --engine 'python3 bot.py'.")],
};
const panels = Object.entries(MODES).map(([mode, [, ...children]]) => html("div", { "data-mode": mode }, ...children));
const tabs = radios("Mode", Object.entries(MODES).map(([mode, [title]]) => [mode, html("span", {}, title)]), setMode, { class: "tabs" });

function setMode(mode) {
  stopWatching();
  state.mode = mode;
  // A slide that was only suggested is no part of the game.
  if (current().pending && mode !== "follow" && !state.isOpened) branch(viewer.at - 1, [{}]);
  viewer.go(viewer.at);
}

function setHints(hints) {
  state.hints = hints;
  viewer.go(viewer.at);
}

function restart() {
  stopWatching();
  say("");
  newGame();
}

function takeBack() {
  stopWatching();
  say("");
  undo();
}

function drawModes() {
  const { mode } = state;
  const frame = current();
  tabs.querySelector(`[value=${mode}]`).checked = true;
  for (const panel of panels) panel.hidden = panel.dataset.mode !== mode;
  hintsBox.checked = state.hints;
  view.slots.forEach((slot, cell) => {
    const isOpen = mode === "setup" || (mode === "follow" && frame.pending && !frame.cells[cell]);
    fill(slot, { tabindex: isOpen ? 0 : -1, "aria-label": `${cellName(cell)}: ${frame.cells[cell] ? 2 ** frame.cells[cell] : "empty"}` }, []);
    slot.classList.toggle("open", Boolean(isOpen));
  });
  instruction.textContent = frame.pending ? `Slide ${subject().slide}, then click where the new tile came.`
    : isOver(frame.cells) ? "No slide is legal." : frame.slide ? "Go to the last board to follow on." : "Thinking…";
  watchButton.textContent = watching ? "Stop" : "Start";
  speedText.textContent = { 1: "1 move a second", Infinity: "full speed" }[SPEEDS[speed.value]] ?? `${SPEEDS[speed.value]} moves a second`;
}

/** A person's slide, by key or by swipe. */
function slideByHand(slide) {
  const frame = subject();
  if (state.mode === "setup" || !isLegal(frame.cells, slide)) return;
  stopWatching();
  say("");
  playSlide(state.frames.indexOf(frame), slide, state.mode === "follow" ? null : randomTile);
  judgeSlide(frame).catch(complain);
}

/** In a followed game, plays the best slide, so that only the new tile is left to enter. */
async function suggest(frame) {
  const isWanted = () => state.mode === "follow" && current() === frame && !frame.slide && !frame.pending && !isOver(frame.cells);
  while (isWanted() && (frame.searches ?? 0) < SEARCHES_TO_FOLLOW) await deepen(frame);
  if (!isWanted()) return;
  // The advice must not change under a person who is playing it.
  frame.isSettled = true;
  playSlide(viewer.at, SLIDES[frame.risks[0][0]]);
  await judgeSlide(frame);
}

function pressCell(cell, isOther) {
  const { cells, pending } = current();
  if (state.mode === "setup") setBoard(cells.with(cell, isOther || cells[cell] === brush ? 0 : brush));
  else if (state.mode === "follow" && pending && !cells[cell]) placeTile(cell, isOther ? 2 : newExponent);
}

function stepCell(cell, step) {
  const { cells } = current();
  if (state.mode === "setup") setBoard(cells.with(cell, Math.max(0, Math.min(MAX_EXPONENT, cells[cell] + step))));
}

function stopWatching() {
  if (!watching) return;
  watching = null;
  drawModes();
  advise().catch(complain);
}

/** Lets the chosen engine play. The board shown is the one before its latest slide, with that as an arrow. */
async function watch(isOneMove) {
  const run = (watching = {});
  say("");
  if (current().pending) placeTile(...randomTile(current().cells));
  let at = viewer.at + (current().judged?.by && viewer.at === state.frames.length - 2 ? 1 : 0);
  drawModes();
  try {
    while (watching === run) {
      const [rate, started, shown] = [SPEEDS[speed.value], performance.now(), current()];
      const [{ cells, score }, chosen] = [state.frames[at], engineChoice.selectedIndex];
      const moves = isOneMove ? 1 : Math.min(5000, Math.ceil(rate / 20));
      const { playback, risks, fault } = await ask("play", { cells, moves, bot: chosen ? chosen - 1 : null, seed: randomSeed() });
      if (watching !== run || current() !== shown) break;
      const frames = framesOf([playback], score);
      const by = chosen ? data.bots[chosen - 1] : "played";
      risks.forEach((ranked, index) => Object.assign(frames[index], { risks: ranked, judged: { ...judge(frames[index].slide, ranked), by } }));
      state.frames[at].risks = risks[0] ?? state.frames[at].risks;
      if (risks.length) branch(at, frames, fault ? Infinity : at + risks.length - 1);
      else viewer.go(at);
      at += risks.length;
      if (fault) throw new Error(`The engine failed, and the game is kept: ${fault}`);
      if (isOneMove || !risks.length) break;
      const latest = current();
      await new Promise((wake) => setTimeout(wake, (1000 * risks.length) / rate - (performance.now() - started)));
      if (current() !== latest) break;
    }
  } catch (error) {
    complain(error);
  }
  if (watching === run) stopWatching();
}
