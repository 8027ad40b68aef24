// Steps through a game. A page stores only the moves, so the boards are worked out here.

const SLIDES = ["up", "down", "left", "right"];
// For each slide: the first line's first cell, the step to the next line, and the step along one.
const LINES = [[0, 1, 4], [12, 1, -4], [0, 4, 1], [3, 4, -1]];
const MAX_EXPONENT = 17;

/** Slides `cells` in place, and returns the points scored. */
function slide(cells, direction) {
  const [first, across, along] = LINES[direction];
  let points = 0;
  for (let line = 0; line < 4; line++) {
    const places = [0, 1, 2, 3].map((step) => first + line * across + step * along);
    const tiles = places.map((place) => cells[place]).filter(Boolean);
    for (const place of places) {
      cells[place] = tiles.shift() ?? 0;
      if (cells[place] === tiles[0] && tiles[0] < MAX_EXPONENT) {
        tiles.shift();
        points += 2 ** ++cells[place];
      }
    }
  }
  return points;
}

/** One frame for each board of some playbacks. The last frame of each has no slide. */
function framesOf(playbacks) {
  const frames = [];
  let [score, move] = [0, 0];
  for (const { start, turns } of playbacks) {
    const cells = [...start];
    let placed;
    for (const character of atob(turns)) {
      const turn = character.charCodeAt(0);
      frames.push({ cells: [...cells], placed, score, move: ++move, slide: SLIDES[turn & 3] });
      score += slide(cells, turn & 3);
      placed = turn & 0x80 ? undefined : (turn >> 2) & 15;
      if (placed !== undefined) cells[placed] = turn & 0x40 ? 2 : 1;
    }
    frames.push({ cells, placed, score, move });
  }
  return frames;
}

function stillBoard(cells) {
  return html("div", { class: "board" }, ...cells.map((exponent) =>
    html("div", { class: `cell e${exponent}` }, exponent ? String(2 ** exponent) : "")));
}

/** A board with its controls. `onShow` is called with each frame shown, and may add a remark. */
function stepper(onShow = () => "") {
  let [frames, at, timer] = [[], 0, null];
  const cells = Array.from({ length: 16 }, () => html("div"));
  const status = html("p", { class: "status" });
  const remark = html("p", { class: "remark" });
  const range = html("input", { type: "range", min: 0, "aria-label": "Move", input: () => go(range.valueAsNumber) });
  const button = (label, click) => html("button", { type: "button", click }, label);
  const play = button("Play", () => {
    if (timer) return pause();
    if (at === frames.length - 1) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => (at < frames.length - 1 ? show(at + 1) : pause()), 120);
  });

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  function show(index) {
    at = range.value = Math.max(0, Math.min(frames.length - 1, index));
    const frame = frames[at];
    frame.cells.forEach((exponent, cell) => {
      cells[cell].textContent = exponent ? 2 ** exponent : "";
      cells[cell].className = `cell e${exponent}${cell === frame.placed ? " placed" : ""}`;
    });
    const where = frame.slide
      ? `Move ${grouped(frame.move)} of ${grouped(frames.at(-1).move)}: ${frame.slide}`
      : `After move ${grouped(frame.move)}`;
    status.textContent = `${where}. Score ${grouped(frame.score)}.`;
    remark.textContent = onShow(frame);
  }

  function go(index) {
    pause();
    show(index);
  }

  function keydown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -100, PageDown: 100, Home: -Infinity, End: Infinity }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(at + step);
  }

  const node = html("div", { class: "stepper", tabindex: 0, keydown },
    html("div", { class: "board" }, ...cells),
    range,
    html("div", { class: "controls" },
      button("First", () => go(0)), button("Back", () => go(at - 1)), play,
      button("Next", () => go(at + 1)), button("Last", () => go(Infinity))),
    status, remark);
  return {
    node,
    /** Takes a new game, and shows its last board. */
    load(playbacks) {
      frames = framesOf(playbacks);
      range.max = frames.length - 1;
      go(Infinity);
    },
    /** Shows the board on which this move, counted from 1, was played. */
    goToMove(move) {
      const index = frames.findIndex((frame) => frame.slide && frame.move >= move);
      go(index < 0 ? Infinity : index);
    },
  };
}
