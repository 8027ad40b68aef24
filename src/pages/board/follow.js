// Follows a game that is played elsewhere. Only what a person enters becomes part of it.

// The slide is named after this many searches, and then stays.
const SEARCHES_TO_FOLLOW = 2;

/** For a board that awaits its tile, the entries after the one that it replaces. */
const laterEntries = new WeakMap();
/** For a board at which earlier entries stopped fitting, the one that did not and those after it. */
const misfits = new WeakMap();

/** The slide to play, once the search has settled on one. */
function suggestion() {
  const known = adviceOn(current());
  if (current().pending || current().slide || known.searches < SEARCHES_TO_FOLLOW) return undefined;
  // The advice must not change under a person who is playing it.
  known.isSettled = true;
  return known.risks[0]?.slide;
}

/** Enters the slide played on the board `from`. Its tile is still to come. */
function enterSlide(slide, from = subject()) {
  const { game, line } = state;
  const entered = line.slice(line.indexOf(from) + 2).filter((twig) => !twig.pending);
  const gap = entered.findIndex((twig) => !twig.via);
  const later = entered.slice(0, gap < 0 ? undefined : gap).map(turnTo);
  const waiting = addTurn(game, from, { slide });
  const carried = current().pending ? laterEntries.get(current()) : misfits.get(from)?.slice(1);
  laterEntries.set(waiting, later.length ? later : carried ?? []);
  act(game, waiting);
}

/** Enters the tile that is awaited, and plays the later entries again as far as they fit. */
function enterTile(cell, isFour) {
  const [{ game }, waiting] = [state, current()];
  const later = laterEntries.get(waiting) ?? [];
  let [tip, kept] = [addTurn(game, waiting.parent, { slide: waiting.via, cell, isFour }), 0];
  for (let next; kept < later.length && (next = addTurn(game, tip, later[kept])); kept++) tip = next;
  misfits.set(tip, later.slice(kept));
  act(game, tip);
  if (kept < later.length) say(`Move ${grouped(tip.move + 1)} no longer fits. Enter it again, and the later ones will follow.`);
  else if (kept) say("The later moves were played again.");
}

/** Asks again for the tile that led to the board shown. */
function mendTile() {
  if (current().via && !current().pending) enterSlide(current().via, current().parent);
}

function followInstruction() {
  const frame = current();
  if (frame.pending) return "Click where the new tile came.";
  if (frame.slide) return "To mend this move, press the key of the slide that was played.";
  if (isOver(frame)) return "No slide is legal.";
  return suggestion() ? `Slide ${suggestion()}, and then press Done.` : "Thinking…";
}
