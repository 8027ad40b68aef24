// The rules. A page stores only the moves of a game, so its boards are worked out here.

const SLIDES = ["up", "down", "left", "right"];
// For each slide: the first line's first cell, the step to the next line, and the step along one.
const LINES = [[0, 1, 4], [12, 1, -4], [0, 4, 1], [3, 4, -1]];
const MAX_EXPONENT = 17;

/** The exponents after a slide, its points, and each tile's way as a pair of cells. */
function slid(cells, slide) {
  const [first, across, along] = LINES[SLIDES.indexOf(slide)];
  const [after, ways] = [Array(16).fill(0), []];
  let points = 0;
  for (let line = 0; line < 4; line++) {
    const places = [0, 1, 2, 3].map((step) => first + line * across + step * along);
    const tiles = places.filter((place) => cells[place]);
    for (const place of places.slice(0, tiles.length)) {
      const exponent = cells[tiles[0]] ?? 0;
      const merges = exponent === cells[tiles[1]] && exponent < MAX_EXPONENT;
      ways.push(...tiles.splice(0, merges ? 2 : 1).map((from) => [from, place]));
      after[place] = exponent + merges;
      if (merges) points += 2 ** after[place];
    }
  }
  return { cells: after, points, ways };
}

const isLegal = (cells, slide) => slid(cells, slide).ways.some(([from, to]) => from !== to);

/**
 * One frame for each board of some playbacks: its `cells`, the cell last `placed`, the `score`, and
 * the `slide` played on it. A frame is `pending` if the tile after the last slide is still to come.
 */
function framesOf(playbacks, score = 0) {
  const frames = [];
  for (const { start, turns } of playbacks) {
    let frame = { cells: start, score };
    for (let at = 0; at < turns.length; at += 2) {
      const [letter, place] = [turns[at], turns[at + 1]];
      const slide = SLIDES["udlr".indexOf(letter.toLowerCase())];
      frames.push({ ...frame, slide });
      const { cells, points } = slid(frame.cells, slide);
      score += points;
      frame = place ? { cells, score, placed: parseInt(place, 16) } : { cells, score, pending: true };
      if (place) cells[frame.placed] = letter < "a" ? 2 : 1;
    }
    frames.push(frame);
  }
  return numbered(frames);
}

/** Gives each frame from `from` on the number of its `move`, or of the last move if it has none. */
function numbered(frames, from = 0) {
  for (let at = from; at < frames.length; at++) {
    frames[at].move = (frames[at - 1]?.move ?? 0) + (frames[at].slide ? 1 : 0);
  }
  return frames;
}

/** Gives each frame with a slide its `judged`, from the data of a review. */
function addReview(frames, { turns, review }) {
  const mistakes = new Set(review.mistakes.map(({ move }) => move));
  for (const frame of frames.filter(({ slide }) => slide)) {
    const [best, bestRisk, playedRisk, deep, certain] = turns[frame.move - 1];
    frame.judged = { best: SLIDES[best], bestRisk, playedRisk, deep, certain, isMistake: mistakes.has(frame.move) };
  }
  return frames;
}
