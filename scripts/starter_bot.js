// A 2048 bot to copy: change `choose`, then run `tilefish check 'node starter_bot.js'`.
// A board is rows of tile values from the top left, with 0 for empty.

const turned = (board) => board[0].map((_, column) => board.map((row) => row[column]));
const mirrored = (board) => board.map((row) => [...row].reverse());

/** The board after a slide. The slide is illegal if that is the same board. */
function slide(board, direction) {
  if (direction === "up") return turned(slide(turned(board), "left"));
  if (direction === "down") return turned(slide(turned(board), "right"));
  if (direction === "right") return mirrored(slide(mirrored(board), "left"));
  const largest = 2 * 2 ** Math.max(board.length * board[0].length, 16);
  return board.map((row) => {
    const tiles = row.filter((tile) => tile > 0);
    return row.map(() => {
      const tile = tiles.shift() ?? 0;
      return tile === tiles[0] && tile < largest ? tile + tiles.shift() : tile;
    });
  });
}

/** The legal slide that leaves the most empty cells. */
function choose(board) {
  let [best, most] = ["none", -1];
  for (const direction of ["left", "up", "right", "down"]) {
    const after = slide(board, direction);
    const empty = after.flat().filter((tile) => tile === 0).length;
    if (String(after) !== String(board) && empty > most) [best, most] = [direction, empty];
  }
  return best;
}

// Stdout is for replies: print anything else with console.error.
import("node:readline").then(async (readline) => {
  let board = [[0]];
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [command, ...words] = line.trim().split(/\s+/);
    if (command === "u2i") console.log("id name Starter\nid author you\nid protocol 1\nid sizes 2x2-8x8\nu2iok");
    else if (command === "isready") console.log("readyok");
    else if (command === "setboard") board = words.join(" ").split("/").map((row) => row.split(" ").map(Number));
    else if (command === "go") console.log("bestmove", choose(board));
    else if (command === "quit") process.exit();
  }
});
