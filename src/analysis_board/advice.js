// What the engine says of the board: each slide's risk, and the odds.

// Each search of a board is longer than the last, and after the last the engine is idle.
const HINT_MILLISECONDS = [10, 60, 300, 1000, 1000];

/** Sends a request. A failure is an error with the server's own words. */
async function ask(path, body) {
  const options = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("Tilefish does not answer. Start `tilefish board` again; the game is kept.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const complain = (error) => say(error.message, true);

/** Searches a frame's board once more, unless that is under way. */
function deepen(frame) {
  const searches = frame.searches ?? 0;
  frame.searching ??= ask("hint", { cells: frame.cells, milliseconds: HINT_MILLISECONDS[searches] })
    .then(({ risks, depth }) => {
      frame.searches = searches + 1;
      // A search that had to give way to another says less than the one before.
      if (depth >= (frame.depth ?? 0) && !frame.isSettled) Object.assign(frame, { risks, depth });
    })
    .finally(() => delete frame.searching);
  return frame.searching;
}

let isAdvising = false;

/** Deepens the search of whichever board is shown, until that has had all its searches. */
async function advise() {
  if (watching) return;
  // A new board must not wait for the long search of the last.
  if (!subject().searches) await deepen(subject());
  drawAdvice();
  if (isAdvising) return;
  isAdvising = true;
  try {
    while (!watching && !subject().isSettled && subject().searches < HINT_MILLISECONDS.length) {
      await deepen(subject());
      drawAdvice();
    }
  } finally {
    isAdvising = false;
  }
}

/** Judges the slide that a person played on a frame, and tells them if it was a blunder. */
async function judgeSlide(frame) {
  const { slide } = frame;
  if (!frame.risks) await deepen(frame);
  if (frame.slide !== slide) return;
  frame.judged = judge(slide, frame.risks);
  const { best, bestRisk, playedRisk } = frame.judged;
  if (addedRisk(frame) >= data.blunder) {
    say(`Blunder: ${slide} raised the risk to ${percent(playedRisk)}, and ${best} kept it at ${percent(bestRisk)}.`, true);
  }
  changed();
}

const advice = {
  rows: html("div", { class: "slides" }),
  depth: html("span", { class: "note" }),
  odds: html("p", { class: "odds", role: "status" }),
  tile: html("select", { "aria-label": "Tile to reach" }, html("option", { value: "" }, "the next tile"),
    ...Array.from({ length: 11 }, (_, step) => html("option", {}, String(128 << step)))),
  ask: button("Odds of reaching", askOdds),
};

async function askOdds() {
  const frame = subject();
  if (advice.ask.ariaBusy) return;
  advice.ask.ariaBusy = "true";
  drawAdvice();
  frame.odds = await ask("odds", { cells: frame.cells, tile: Number(advice.tile.value) || null, seed: randomSeed() }).catch(complain);
  advice.ask.ariaBusy = null;
  drawAdvice();
}

const chance = (share) => `${(100 * share).toFixed(1)}%`;
const span = ({ low, high }) => `${chance(low)} to ${chance(high)}`;

function slideRow(frame, slide, risk, best) {
  const chooser = frame.judged?.by ?? "played";
  const tags = [slide === best && html("span", { class: "tag best" }, "Tilefish"),
    slide === frame.slide && html("span", { class: `tag${slide === best ? "" : " played"}` }, chooser)];
  const odds = frame.odds?.moves[slide];
  return html("div", { class: `slide${slide === best ? " is-best" : ""}`, "data-slide": slide },
    html("span", { class: "name" }, slide),
    html("span", { class: "tags" }, ...tags.filter(Boolean)),
    html("span", { class: "chance", title: odds ? span(odds) : false }, odds ? `${chance(odds.value)} reach` : ""),
    html("span", { class: "risk" }, risk === undefined ? "" : percent(risk)),
    html("span", { class: "bar" }, html("span", { style: `width: ${100 * Math.sqrt(risk ?? 0)}%` })));
}

function drawAdvice() {
  const frame = subject();
  const isShown = state.hints || state.mode !== "play";
  const risks = new Map((isShown ? frame.risks ?? [] : []).map(([number, risk]) => [SLIDES[number], risk]));
  const best = isShown ? [...risks.keys()][0] ?? frame.judged?.best : undefined;
  advice.rows.replaceChildren(...SLIDES.map((slide) =>
    fill(slideRow(frame, slide, risks.get(slide), best), { "aria-disabled": !isLegal(frame.cells, slide) }, [])));
  advice.depth.textContent = isShown ? (frame.depth ? `depth ${frame.depth}` : "") : "hints are off";
  view.point(best, frame.slide);
  const { odds } = frame;
  advice.odds.textContent = advice.ask.ariaBusy ? "Playing on from here…"
    : odds ? `${chance(odds.odds.value)} reach ${odds.tile} (${span(odds.odds)}), in ${grouped(odds.games)} games at depth 2.` : "";
}
