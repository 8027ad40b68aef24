// The rules, written apart from the engine's, to play by.

export function slid(board, move) {
  const turn = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
  if (move === "up" || move === "down") return turn(slid(turn(board), move === "up" ? "left" : "right"));
  if (move === "right") return slid(board.map((row) => row.toReversed()), "left").map((row) => row.toReversed());
  return board.map((row) => {
    const tiles = row.filter(Boolean);
    for (let at = 0; at < tiles.length; at++) if (tiles[at] === tiles[at + 1]) tiles.splice(at, 2, 2 * tiles[at]);
    return row.map((_, at) => tiles[at] ?? 0);
  });
}

export const legal = (board) => ["up", "down", "left", "right"].filter((move) => String(slid(board, move)) !== String(board));

/** Plays from an empty board, to the end or for so many moves, and gives the last board. */
export async function play(engine, [rows, columns], limits, moves = Infinity) {
  let [seed, board] = [1, Array.from({ length: rows }, () => Array(columns).fill(0))];
  const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;
  for (let played = 0; played < moves; played++) {
    const empty = board.flat().flatMap((tile, cell) => (tile ? [] : [cell]));
    const cell = empty[draw(empty.length)];
    board[Math.floor(cell / columns)][cell % columns] = draw(10) ? 2 : 4;
    const move = await engine.bestMove(board, limits);
    if (!legal(board).includes(move) && (move !== null || legal(board).length)) throw new Error(`${move} on ${board.join("/")}`);
    if (!move) break;
    board = slid(board, move);
  }
  return board;
}
