// The report's page: its tables, two plots of how far games got, and games to step through.

/** The steps of "share of games at or above x", from evenly spaced quantiles. */
function survival(quantiles, from) {
  const steps = quantiles.flatMap((value, index) =>
    [[value, 1 - index / quantiles.length], [value, 1 - (index + 1) / quantiles.length]]);
  return [[from, 1], ...steps];
}

function survivalPlot(field, xLabel, yLabel) {
  const least = Math.min(...data.engines.map((engine) => engine[field][0]));
  const to = Math.max(...data.engines.map((engine) => engine[field].at(-1)));
  const medians = data.engines.map((engine) => engine[field][engine[field].length >> 1]);
  // On an even scale, a much weaker engine would be a line along the axis.
  const logarithmic = Math.max(...medians) > 8 * Math.min(...medians);
  const from = logarithmic ? 2 ** Math.floor(Math.log2(Math.max(least, 16))) : 0;
  const width = Math.min(520, main.clientWidth - 40);
  const axes = plot({ from, to, logarithmic, width, xLabel: logarithmic ? `${xLabel} (log scale)` : xLabel, yLabel });
  const lines = data.engines.map((engine, index) =>
    axes.line(survival(engine[field], from), lineStyle(index), engine.name));
  return { node: html("div", {}, axes.node), lines };
}

function addPlots() {
  const plots = [
    survivalPlot("scores", "Score", "Games that scored this or more"),
    survivalPlot("tile_sums", "Tile sum", "Games that survived to this sum"),
  ];
  const single = (chosen) => () => {
    for (const { lines } of plots) {
      lines.forEach((line, index) => line.classList.toggle("faded", chosen !== null && index !== chosen));
    }
  };
  const legend = data.engines.map(({ name }, index) =>
    html("span", { tabindex: 0, pointerenter: single(index), focus: single(index), pointerleave: single(null), blur: single(null) },
      svg("svg", {}, svg("line", { class: "curve", x2: 28, y1: 5, y2: 5, ...lineStyle(index) })), name));
  section("Score distribution and survival",
    html("div", { class: "columns" }, ...plots.map(({ node }) => node)),
    html("div", { class: "legend" }, ...legend));
}

function addGames() {
  const games = data.engines.flatMap(({ name, best, worst }) =>
    [{ name, kind: "best", ...best }, { name, kind: "worst", ...worst }]);
  const viewer = stepper((frame) => (frame.slide ? "" : `Ended: ${games[choice.selectedIndex].end}.`));
  function load() {
    const { playback, skipped, first_score: score } = games[choice.selectedIndex];
    viewer.load(framesOf([playback], score).map((frame) => Object.assign(frame, { move: frame.move + skipped })));
  }
  const choice = html("select", { "aria-label": "Game", change: load }, ...games.map(({ name, kind, seed, score, skipped }) =>
    html("option", {}, `${name}: ${kind} game, ${data.paired ? "seed" : "number"} ${seed}, score ${grouped(score)}${skipped ? `, from move ${grouped(skipped + 1)}` : ""}`)));
  section("Best and worst games", html("p", {}, choice),
    note("Click the board, then use the arrow keys, Page Up, Page Down, Home and End."), viewer.node);
  load();
}

document.title = document.querySelector("h1").textContent = data.title;
main.append(html("p", {}, data.conditions.title));
data.ranking.forEach(addTable);
addPlots();
data.details.forEach(addTable);
if (data.paired) addTable({ ...data.conditions, title: "Conditions" });
addGames();
