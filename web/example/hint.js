import { Engine } from "tilefish";

// Your game's tiles, row by row.
const board = [[2, 0, 0, 0], [0, 4, 0, 0], [0, 16, 8, 0], [1024, 256, 32, 2]];
const [button, output] = document.querySelectorAll("button, output");
const loading = Engine.load();

button.addEventListener("click", async () => {
  try {
    const engine = await loading;
    output.textContent = (await engine.bestMove(board, { movetime: 10 })) ?? "The game is over";
  } catch (error) {
    output.textContent = String(error);
  }
});
