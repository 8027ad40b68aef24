// The controls of the four jobs: play, follow a game played elsewhere, set up, and watch.

let brush = 1;

function radios(label, choices, choose, attributes = {}) {
  return html("div", { role: "radiogroup", "aria-label": label, ...attributes }, ...choices.map(([value, face], index) =>
    html("label", {}, html("input", { type: "radio", name: label, value, checked: index === 0 && "", change: () => choose(value) }), face)));
}

const row = (...children) => html("div", { class: "row" }, ...children);
const swatch = (exponent) => [exponent, html("span", { class: `swatch ${shade(exponent)}` }, exponent ? tileFace(exponent) : "empty")];
const upTo = (first, last) => Array.from({ length: last + 1 - first }, (_, at) => first + at);
// The keys + and − reach the larger tiles of a large board.
const PALETTE = [...upTo(1, 17), 0];
const SIZES_OF_BOARDS = upTo(2, 8).flatMap((rows) => upTo(2, 8).map((columns) => emptyBoard(rows, columns)));
const sizeChoice = html("select", { "aria-label": "Size", change: chooseSize }, ...SIZES_OF_BOARDS.map((board) => html("option", {}, sizeText(board))));

const hintsBox = html("input", { type: "checkbox", change: () => setHints(hintsBox.checked) });
const mistakeRow = row(button("Previous mistake", () => jump(-1)), button("Next mistake", () => jump(1)));
const instruction = html("p", { class: "instruction", role: "status" });
const newTile = radios("New tile", [1, 2].map(swatch), () => {}, { class: "palette" });
const doneButton = button("Done", confirmSlide, { class: "primary" });
const mendButton = button("Mend tile", mendTile);
const engineChoice = html("select", { "aria-label": "Engine" }, ...["Tilefish", ...data.bots].map((name) => html("option", { value: name }, name)));
engineChoice.selectedIndex = Math.min(1, data.bots.length);
const speed = html("input", { type: "range", min: 0, max: SPEEDS.length - 1, value: 2, "aria-label": "Speed", input: () => drawModes() });
const speedText = html("span", { class: "note" });
const watchButton = button("Start", () => (watching ? stopWatching() : watch(false)), { class: "primary" });

/** For each mode: its title, its help, and its controls. */
const MODES = {
  play: ["Play", "Slide with the arrow keys, WASD or a swipe. Another slide on an earlier board starts another line, and the old one is kept.",
    row(button("New game", newGame), html("label", { class: "switch" }, hintsBox, "Hints")), mistakeRow],
  follow: ["Follow", "Set up the other game's board first. Enter is Done, and a right click places a 4. If you played another slide, press its key or swipe.",
    instruction, row(doneButton, newTile, mendButton)],
  setup: ["Set up", "Choose a tile and click cells; a second click empties one. On a cell, + and − change its tile.",
    radios("Tile", PALETTE.map(swatch), (exponent) => (brush = exponent), { class: "palette" })],
  watch: ["Watch", data.bots.length ? "A red arrow is the engine's slide, where Tilefish would play the green one." : "To watch your own bot, start the board with --engine 'python3 bot.py'.",
    row(engineChoice, watchButton, button("One move", () => watch(true))), row(button("New game", newGame), speed, speedText)],
};
MODES.setup[2].append(button("Clear", () => setBoard(blankBoard(), true)));
const panels = Object.entries(MODES).map(([mode, [, , ...controls]]) => html("div", { "data-mode": mode }, ...controls));
const tabs = radios("Mode", Object.entries(MODES).map(([mode, [title]]) => [mode, html("span", {}, title)]), setMode, { class: "tabs" });
const help = note("");

function setMode(mode) {
  stopWatching();
  state.mode = mode;
  keep();
  redraw();
  advise();
}

function chooseSize() {
  const board = structuredClone(SIZES_OF_BOARDS[sizeChoice.selectedIndex]);
  if (state.mode === "setup") setBoard(board);
  else deal(board);
}

function setHints(hints) {
  state.hints = hints;
  setMode(state.mode);
}

function jump(direction) {
  const ahead = mistakes().filter((frame) => direction * (state.line.indexOf(frame) - viewer.at) > 0);
  if (ahead.length) viewer.goToMove(ahead.at(direction > 0 ? 0 : -1).move);
}

function drawModes() {
  const [{ mode }, frame] = [state, current()];
  main.dataset.mode = mode;
  tabs.querySelector(`[value=${mode}]`).checked = true;
  for (const panel of panels) panel.hidden = panel.dataset.mode !== mode;
  help.textContent = MODES[mode][1];
  hintsBox.checked = state.hints;
  sizeChoice.value = sizeText(frame);
  mistakeRow.hidden = state.game.opened === undefined;
  view.slots.forEach((slot, cell) => {
    const isOpen = mode === "setup" || (mode === "follow" && frame.pending && !frame.cells[cell]);
    fill(slot, { tabindex: isOpen ? 0 : -1, "aria-label": `${cellName(cell, frame.columns)}: ${frame.cells[cell] ? tileText(frame.cells[cell]) : "empty"}` }, []);
    slot.classList.toggle("open", Boolean(isOpen));
  });
  if (mode === "follow") {
    instruction.textContent = followInstruction();
    [doneButton.disabled, mendButton.disabled] = [!suggestion(), !frame.via || Boolean(frame.pending)];
  }
  watchButton.textContent = watching ? "Stop" : "Start";
  speedText.textContent = { 1: "1 move a second", Infinity: "full speed" }[SPEEDS[speed.value]] ?? `${SPEEDS[speed.value]} moves a second`;
}

/** A person's slide, by key or by swipe. */
function slideByHand(slide) {
  if (state.mode === "setup" || !isLegal(subject(), slide)) return;
  if (state.mode === "follow") enterSlide(slide);
  else playSlide(slide);
}

function confirmSlide() {
  if (state.mode === "follow" && suggestion()) enterSlide(suggestion());
}

function pressCell(cell, isOther) {
  const { cells, pending } = current();
  if (state.mode === "setup") setCell(cell, isOther || cells[cell] === brush ? 0 : brush);
  else if (state.mode === "follow" && pending && !cells[cell]) {
    const [two, four] = newTile.querySelectorAll("input");
    enterTile(cell, isOther || four.checked);
    two.checked = true;
  }
}

function setCell(cell, exponent) {
  const { cells, columns } = current();
  setBoard({ cells: cells.with(cell, Math.max(0, Math.min(maxExponent({ cells }), exponent))), columns }, true);
}

function stepCell(cell, step) {
  if (state.mode === "setup") setCell(cell, current().cells[cell] + step);
}
