// Puts the page together, and listens to keys and swipes.

const KEYS = { arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right", w: "up", s: "down", a: "left", d: "right" };
const LEAST_SWIPE_PIXELS = 30;
const REDRAW_MILLISECONDS = 120;
const STORE_MILLISECONDS = 1500;

const view = boardView("button");
const message = html("p", { class: "message", role: "alert" });
const plotHolder = html("div");
const backButton = button("Back to the opened game", () => {
  const { frames, at } = state.original;
  stopWatching();
  startFrom(frames, at);
  state.isOpened = true;
});
const mistakeButtons = [button("Previous mistake", () => jump(-1)), button("Next mistake", () => jump(1))];

function say(text, isBad = false) {
  message.textContent = text;
  message.classList.toggle("bad", isBad);
  if (isBad) message.scrollIntoView({ block: "nearest" });
}

function jump(direction) {
  const ahead = mistakes().filter((frame) => direction * (state.frames.indexOf(frame) - viewer.at) > 0);
  if (ahead.length) viewer.goToMove(ahead.at(direction > 0 ? 0 : -1).move);
}

function drawPlot() {
  const marked = mistakes();
  const risk = riskPlot({ frames: state.frames, mistakes: marked, seek: viewer.goToMove, width: plotHolder.clientWidth, height: 180 });
  risk.mark(current().move);
  plotHolder.replaceChildren(risk.node);
  for (const mistakeButton of mistakeButtons) mistakeButton.disabled = marked.length === 0;
}

/** A function that has `work` done soon, however often it is called until then. */
function soon(work, milliseconds) {
  let timer = null;
  return () => (timer ??= setTimeout(() => {
    timer = null;
    work();
  }, milliseconds));
}

const later = [soon(drawPlot, REDRAW_MILLISECONDS), soon(store, STORE_MILLISECONDS)];
const changed = () => later.forEach((start) => start());

const viewer = stepper((frame) => {
  drawModes();
  drawAdvice();
  backButton.hidden = !state.original;
  changed();
  advise().catch(complain);
  suggest(frame).catch(complain);
  if (frame.judged?.isMistake) return `A mistake: ${frame.judged.best} was safer.`;
  return isOver(frame.cells) && frame.cells.some(Boolean) ? "The game is over." : "";
}, { view, arrowKeys: false, playLabel: "Replay" });

view.slots.forEach((slot, cell) => fill(slot, {
  type: "button",
  click: (event) => pressCell(cell, event.shiftKey),
  contextmenu(event) {
    if (!slot.classList.contains("open")) return;
    event.preventDefault();
    pressCell(cell, true);
  },
  keydown(event) {
    const step = { "+": 1, "=": 1, "-": -1, Delete: -MAX_EXPONENT, Backspace: -MAX_EXPONENT }[event.key];
    const move = state.mode === "setup" && { ArrowUp: -4, ArrowDown: 4, ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && !event.ctrlKey && !event.metaKey) stepCell(cell, step);
    else if (move) view.slots[cell + move]?.focus();
  },
}, []));

let swipe = null;
fill(view.node, { pointerdown: (event) => (swipe = event) }, []);
addEventListener("pointerup", (event) => {
  const [across, down] = swipe ? [event.clientX - swipe.clientX, event.clientY - swipe.clientY] : [0, 0];
  swipe = null;
  if (Math.hypot(across, down) < LEAST_SWIPE_PIXELS) return;
  slideByHand(Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up");
});

// A control that was clicked must not keep the arrow keys from the game.
addEventListener("click", (event) => {
  if (event.detail > 0 && event.target.closest("label, input")) setTimeout(() => viewer.node.focus({ preventScroll: true }));
});

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTaken = event.target.matches("textarea, select") || (key.startsWith("arrow") && event.target.matches("[type=radio], [type=range]"));
  if (isTaken || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  const action = KEYS[key] ? () => slideByHand(KEYS[key]) : {
    z: takeBack, h: () => setHints(!state.hints), o: askOdds, n: () => jump(1), p: () => jump(-1),
    ",": () => viewer.go(viewer.at - 1), ".": () => viewer.go(viewer.at + 1),
  }[key];
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("resize", changed);
addEventListener("pagehide", store);

main.append(html("div", { class: "desk" },
  html("div", {}, viewer.node, html("div", { class: "card history" }, plotHolder, row(...mistakeButtons, backButton))),
  html("div", {},
    message,
    html("div", { class: "card" }, tabs, ...panels),
    html("div", { class: "card" }, html("h2", {}, "Risk of losing ", advice.depth), advice.rows, row(advice.ask, advice.tile), advice.odds),
    files)));
main.append(note("Keys: , and . step through the game, N and P go to the next and previous mistake, and O asks for the odds."));
if (!restore()) newGame();
viewer.node.focus({ preventScroll: true });
