// The review's page: the game to step through, its mistakes, and a plot of its risk.

const { mistakes, last_chance: lastChance, problems, moves } = data.review;
const turns = data.turns.map(([best, bestRisk, playedRisk, deep, certain]) =>
  ({ best: SLIDES[best], bestRisk, playedRisk, deep, certain }));
const percent = (risk) => `${(100 * risk).toFixed(1)}%`;

const cause = (text) => html("p", { class: "cause" }, text);

function remarkOn(frame) {
  if (!frame.slide) return frame.move < moves ? "The log has a gap here." : "";
  const { best, bestRisk, playedRisk, deep, certain } = turns[frame.move - 1];
  const risks = best === frame.slide
    ? `Risk of losing: ${percent(playedRisk)}, and no slide is better.`
    : `Risk of losing: ${percent(playedRisk)}, against ${percent(bestRisk)} for ${best}.`;
  return risks + (deep ? "" : " (Quick look.)") + (certain ? "" : " Another slide fits the log as well.");
}

/** The highest risk in each pixel's worth of moves, so that no crisis falls between points. */
function peaks(pixels) {
  const step = Math.ceil(moves / pixels);
  const points = [];
  for (let from = 0; from < moves; from += step) {
    points.push([from + 1, Math.max(...turns.slice(from, from + step).map((turn) => turn.bestRisk))]);
  }
  return points;
}

const width = Math.min(1080, Math.max(360, main.clientWidth - 40));
const axes = plot({ from: 0, to: moves, xLabel: "Move", yLabel: "Risk of losing", width, height: 240 });
const cursor = svg("line", { class: "cursor", y1: axes.y(0), y2: axes.y(1) });
const viewer = stepper((frame) => {
  fill(cursor, { x1: axes.x(frame.move), x2: axes.x(frame.move) }, []);
  return remarkOn(frame);
});
const goTo = (move) => (event) => {
  event.stopPropagation();
  viewer.goToMove(move ?? Math.round(axes.valueAt(event)));
  viewer.node.focus({ preventScroll: true });
};
const link = (label, move) => html("button", { type: "button", click: goTo(move) }, label);

axes.line(peaks(width), { ...lineStyle(0), style: "stroke-width: 1.25" }, "Risk with the best slide");
fill(axes.node, { class: "plot seekable", click: goTo() }, [cursor, ...mistakes.map(({ move, played_risk }) =>
  svg("circle", { class: "mistake", cx: axes.x(move), cy: axes.y(played_risk), r: 5, click: goTo(move) },
    svg("title", {}, `Move ${grouped(move)}`)))]);

const findings = html("div", {}, mistakes.length === 0 ? html("p", {}, data.no_mistakes) : table({
  header: ["Move", "Played", "Risk", "Better", "Risk", "Added"],
  words: [1, 3],
  rows: mistakes.map((turn) => [
    link(grouped(turn.move), turn.move),
    turn.played, percent(turn.played_risk), turn.best, percent(turn.best_risk), percent(turn.added_risk),
  ]),
}));
if (data.ending) {
  findings.append(html("p", { class: "ending" }, data.ending, " ", lastChance ? link("Show", lastChance.move) : ""));
}

if (data.caveat) main.append(html("p", {}, data.caveat));
if (data.profile) {
  data.profile.tables.forEach(addTable);
  const habits = data.profile.habits.map(({ title, sentences, cells }) =>
    html("div", { class: "habit" }, html("h3", {}, title), ...sentences.map((text) => html("p", {}, text)), stillBoard(cells)));
  if (habits.length > 0) section("Habits, the dearest first", html("div", { class: "columns" }, ...habits));
  if (data.profile.forfeits.length > 0) section("Forfeits", ...data.profile.forfeits.map(cause));
}
section("Worst mistakes", html("p", {}, data.summary), data.forfeit ? cause(data.forfeit) : "", html("div", { class: "columns" }, viewer.node, findings), axes.node,
  note("The line is the risk with the best slide, and a dot is the risk after a mistake. Click to go there; the arrow keys step."));
if (problems.length > 0) {
  section("What could not be followed", table({
    header: ["Line", "Cause"], words: [1], rows: problems.map(({ line, cause }) => [String(line), cause]),
  }));
}

viewer.load(data.playbacks);
if (mistakes.length > 0) viewer.goToMove(mistakes[0].move);
