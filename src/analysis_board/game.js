// The game on the board, which the browser keeps across reloads.

const STORE = "tilefish-board";
const STORE_VERSION = 1;
// A slide that adds this much risk is marked on the plot.
const MISTAKE = 0.01;
const MOST_MISTAKES = 50;

const state = {
  frames: [],
  /** An opened game, and the frame at which another move was tried in it. */
  original: null,
  isOpened: false,
  mode: "play",
  hints: true,
};

const current = () => state.frames[viewer.at];
/** The board that advice is about. While a tile is awaited, that is the one before the slide. */
const subject = () => state.frames[viewer.at - (current().pending ? 1 : 0)];
const isOver = (cells) => !SLIDES.some((slide) => isLegal(cells, slide));
const addedRisk = ({ judged }) => judged.playedRisk - judged.bestRisk;
const randomSeed = () => Math.floor(Math.random() * 2 ** 53);

function randomTile(cells) {
  const empty = [...cells.keys()].filter((cell) => !cells[cell]);
  return [empty[Math.floor(Math.random() * empty.length)], Math.random() < data.four_chance ? 2 : 1];
}

function startFrom(frames, index) {
  Object.assign(state, { frames, original: null, isOpened: false });
  viewer.load(frames, index);
}

function setBoard(cells) {
  startFrom(numbered([{ cells, score: 0 }]));
}

function newGame() {
  const first = Array(16).fill(0).with(...randomTile(Array(16).fill(0)));
  setBoard(first.with(...randomTile(first)));
}

/** Replaces the game from the frame `at` on. An opened game is kept to go back to. */
function branch(at, frames, show = Infinity) {
  if (state.isOpened) {
    state.original = { frames: state.frames.map((frame) => ({ ...frame })), at };
    state.isOpened = false;
  }
  // The frame at the fork stays the same object, by which the board knows to slide its tiles.
  const { slide, judged } = frames[0];
  Object.assign(state.frames[at], { slide, judged });
  state.frames.splice(at + 1, Infinity, ...frames.slice(1));
  viewer.load(numbered(state.frames, at), show);
}

/** Plays a slide on a frame. `place` gives the cell and exponent of the new tile, if that is known. */
function playSlide(at, slide, place) {
  const { cells, points } = slid(state.frames[at].cells, slide);
  const [score, tile] = [state.frames[at].score + points, place?.(cells)];
  branch(at, [{ slide }, tile ? { cells: cells.with(...tile), score, placed: tile[0] } : { cells, score, pending: true }]);
}

/** Puts the tile that the frame shown is waiting for. */
function placeTile(cell, exponent) {
  const { cells, score } = current();
  branch(viewer.at - 1, [subject(), { cells: cells.with(cell, exponent), score, placed: cell }]);
}

/** Takes back the last placement, and any slide that has followed it. */
function undo() {
  const at = viewer.at - (current().pending ? 2 : 1);
  if (at < 0 || !state.frames[at].slide) return;
  if (state.isOpened) viewer.go(at);
  else if (state.mode === "follow") playSlide(at, state.frames[at].slide);
  else branch(at, [{}]);
}

function judge(slide, risks) {
  const [[best, bestRisk], [, playedRisk]] = [risks[0], risks.find(([number]) => SLIDES[number] === slide)];
  return { best: SLIDES[best], bestRisk, playedRisk, isMistake: playedRisk - bestRisk >= MISTAKE };
}

/** The worst ones, in the order of the game. */
function mistakes() {
  const worst = state.frames.filter((frame) => frame.judged?.isMistake).sort((a, b) => addedRisk(b) - addedRisk(a));
  return worst.slice(0, MOST_MISTAKES).sort((a, b) => a.move - b.move);
}

/** Each unbroken run of frames, as its first board and its turns. */
function stretchesOf(frames) {
  const stretches = [];
  frames.forEach(({ cells, slide }, at) => {
    if (!frames[at - 1]?.slide) stretches.push({ start: cells, turns: [] });
    const next = frames[at + 1];
    if (slide) stretches.at(-1).turns.push({ slide, cell: next.placed, isFour: next.cells[next.placed] === 2 });
  });
  return stretches;
}

function packed(frames) {
  const byte = ({ slide, cell, isFour }) => SLIDES.indexOf(slide) | (cell === undefined ? 0x80 : (isFour << 6) | (cell << 2));
  const short = (risk) => Number(risk.toPrecision(3));
  return {
    playbacks: stretchesOf(frames).map(({ start, turns }) =>
      ({ start, turns: btoa(turns.map((turn) => String.fromCharCode(byte(turn))).join("")) })),
    judged: frames.map(({ judged }) =>
      (judged ? [SLIDES.indexOf(judged.best), short(judged.bestRisk), short(judged.playedRisk), Number(judged.isMistake)] : 0)),
  };
}

function unpacked({ playbacks, judged }) {
  return framesOf(playbacks).map((frame, at) => {
    const [best, bestRisk, playedRisk, isMistake] = judged[at] || [];
    return judged[at] ? { ...frame, judged: { best: SLIDES[best], bestRisk, playedRisk, isMistake } } : frame;
  });
}

function store() {
  const { frames, original } = state;
  try {
    localStorage.setItem(STORE, JSON.stringify({
      ...state, version: STORE_VERSION, at: viewer.at,
      frames: packed(frames), original: original && { ...original, frames: packed(original.frames) },
    }));
  } catch {
    say("The browser will not keep this game across a reload. Save it to keep it.", true);
  }
}

/** Takes up the stored game, and returns whether there was one. */
function restore() {
  try {
    const { version, at, frames, original, ...rest } = JSON.parse(localStorage.getItem(STORE));
    if (version !== STORE_VERSION) return false;
    Object.assign(state, rest, { frames: unpacked(frames), original: original && { ...original, frames: unpacked(original.frames) } });
    viewer.load(state.frames, at);
    return true;
  } catch {
    return false;
  }
}
