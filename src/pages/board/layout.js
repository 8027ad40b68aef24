// Puts the page together, and draws it.

const REDRAW_MILLISECONDS = 150;

const plotHolder = html("div");
const [undoButton, redoButton] = [button("Undo", undo), button("Redo", redo)];
const goalChoice = html("select", { "aria-label": "Goal", change: () => setGoal(Number(goalChoice.value)) });

function drawGoals() {
  const top = Math.min(current().cells.length + 1, Math.log2(LARGEST_GOAL));
  const goals = upTo(Math.min(7, top - 2, Math.log2(state.goal)), top).map((exponent) => 2 ** exponent);
  // Filling the list again would close it under a person who has it open.
  if (goalChoice.dataset.goals !== String(goals)) {
    goalChoice.dataset.goals = goals;
    goalChoice.replaceChildren(...goals.map((value) => html("option", { value }, `Goal ${value}`)));
  }
  goalChoice.value = goalFor(current());
}

const drawRestSoon = soon(() => {
  const risk = riskPlot({ frames: state.line, mistakes: mistakes(), seek: viewer.goToMove, width: plotHolder.clientWidth, height: 170, within: within() });
  risk.mark(current().move);
  plotHolder.replaceChildren(risk.node);
  drawLists();
}, REDRAW_MILLISECONDS);

function redraw() {
  drawModes();
  drawAdvice();
  drawGoals();
  [undoButton.disabled, redoButton.disabled] = [!state.undos.length, !state.redos.length];
  drawRestSoon();
}

const viewer = stepper(() => {
  redraw();
  advise();
}, { view, arrowKeys: false, playLabel: "Replay", remark: html("div", { class: "coach" }, html("div", {}, coach.sentence, message), coach.offer) });

addEventListener("resize", drawRestSoon);
addEventListener("pagehide", store);
// Stepping is no action, but a reload comes back to the board shown.
for (const kind of ["click", "keyup"]) addEventListener(kind, () => keep());
message.addEventListener("click", () => say(""));

main.append(html("div", { class: "desk" },
  html("div", { class: "job" }, tabs, viewer.node,
    html("div", { class: "side" },
      html("table", { class: "slides" }, slides.head, slides.body), slides.note, ...panels,
      row(undoButton, redoButton, goalChoice, button("Odds", wantOdds)))),
  files,
  html("div", { class: "card history" }, plotHolder),
  html("div", { class: "help" }, networkNote, help,
    note("The risk is Tilefish's own, of losing soon and before the goal. On other sizes and at other odds, it is the exact chance of losing within a few moves. The ordinary player keeps its tiles in a snake from a corner, and looks two slides ahead at most."),
    note("Keys: Z undoes and Y redoes, the comma and the full stop step, N and P go to the next and the previous mistake, H turns hints on and off, and O asks for the odds."))));
restore();
returnKeys();
