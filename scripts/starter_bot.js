// A 2048 bot to copy: change `choose`, then run `tilefish check 'node starter_bot.js'`.
// A board is 16 tile values, row by row from the top left, with 0 for empty.

// For each slide: its first cell, the step to the next line, and the step along a line.
const LINES = { left: [0, 4, 1], up: [0, 1, 4], right: [3, 4, -1], down: [12, 1, -4] };

/** The board after a slide. The slide is illegal if that is the same board. */
function slide(board, direction) {
  const [first, across, along] = LINES[direction];
  const after = Array(16).fill(0);
  for (let line = 0; line < 4; line++) {
    const cells = [0, 1, 2, 3].map((step) => first + line * across + step * along);
    const tiles = cells.map((cell) => board[cell]).filter((tile) => tile > 0);
    for (const cell of cells) {
      after[cell] = tiles.shift() ?? 0;
      if (after[cell] === tiles[0] && tiles[0] < 131072) after[cell] += tiles.shift();
    }
  }
  return after;
}

/** The legal slide that leaves the most empty cells. */
function choose(board) {
  let [best, most] = ["none", -1];
  for (const direction of Object.keys(LINES)) {
    const after = slide(board, direction);
    const empty = after.filter((tile) => tile === 0).length;
    if (String(after) !== String(board) && empty > most) [best, most] = [direction, empty];
  }
  return best;
}

// Stdout is for replies: print anything else with console.error.
import("node:readline").then(async (readline) => {
  let board = Array(16).fill(0);
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/[\s/]+/);
    if (command === "u2i") console.log("id name Starter\nid author you\nid protocol 1\nu2iok");
    else if (command === "isready") console.log("readyok");
    else if (command === "setboard") board = words.slice(0, 16).map(Number);
    else if (command === "go") console.log("bestmove", choose(board));
    else if (command === "quit") process.exit();
  }
});
