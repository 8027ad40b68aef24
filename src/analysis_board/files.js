// Boards and games in and out: paste, open, copy and save.

const boardText = (cells) =>
  [0, 4, 8, 12].map((first) => cells.slice(first, first + 4).map((exponent) => (exponent ? 2 ** exponent : 0)).join(" ")).join("/");

/** A board and its moves, as `tilefish review` reads them. */
function gameText() {
  const turn = ({ slide, cell, isFour }) => (cell === undefined ? slide : `${slide} ${isFour ? 4 : 2}@${cellName(cell)}`);
  return stretchesOf(state.frames).flatMap(({ start, turns }) => [boardText(start), ...turns.map(turn)]).join("\n") + "\n";
}

function upload(path, blob) {
  if (blob.size <= data.largest_upload * 2 ** 20) return ask(path, blob);
  return Promise.reject(new Error(`it is over ${data.largest_upload} MiB; \`tilefish review\` reads files of any size`));
}

async function pasteBoard(text) {
  try {
    const { cells, boards } = await upload("paste", new Blob([text]));
    stopWatching();
    gameChoice.hidden = true;
    setBoard(cells);
    say(boards > 1 ? `This is the first of ${grouped(boards)} boards. To step through a game, open it as a file.` : "");
  } catch (error) {
    say(`That is no board: ${error.message}`, true);
  }
}

let openedFile = null;
const gameChoice = html("select", { "aria-label": "Game of the file", hidden: "", change: () => openFile(openedFile, gameChoice.value) });

async function openFile(file, number = "") {
  say(`Reviewing ${file.name}…`);
  try {
    const review = await upload(number === "" ? "open" : `open/${number}`, file);
    stopWatching();
    state.mode = "play";
    startFrom(addReview(framesOf(review.playbacks), review), 0);
    state.isOpened = true;
    if (review.review.mistakes.length) viewer.goToMove(review.review.mistakes[0].move);
    const [problem] = review.review.problems;
    say([review.caveat, problem && `Line ${problem.line}: ${problem.cause}.`, review.summary, review.forfeit].filter(Boolean).join(" "), Boolean(problem));
    openedFile = file;
    gameChoice.replaceChildren(html("option", { value: "" }, "The lowest score"), ...review.games.map(([engine, seed, score], value) =>
      html("option", { value }, `${engine}, seed ${seed}, score ${grouped(score)}`)));
    Object.assign(gameChoice, { value: number, hidden: review.games.length < 2 });
  } catch (error) {
    say(`${file.name} cannot be opened: ${error.message}`, true);
  }
}

function saveGame() {
  const href = URL.createObjectURL(new Blob([gameText()], { type: "text/plain" }));
  html("a", { href, download: "2048-game.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function copyBoard() {
  const text = (pasteBox.value = boardText(current().cells));
  navigator.clipboard.writeText(text).then(() => say(`Copied ${text}`), () => say("The browser refuses to copy. The board is in the text box."));
}

const pasteBox = html("textarea", { rows: 3, spellcheck: "false", "aria-label": "Board to paste", placeholder: "Paste a board, such as 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2" });
const fileInput = html("input", { type: "file", hidden: "", change() {
  if (fileInput.files[0]) openFile(fileInput.files[0]);
  fileInput.value = "";
} });
const files = html("div", { class: "card files" },
  html("div", { class: "paste" }, pasteBox, button("Set board", () => pasteBoard(pasteBox.value))),
  row(button("Open a game", () => fileInput.click()), button("Save game", saveGame), button("Copy board", copyBoard), fileInput, gameChoice));

addEventListener("paste", (event) => {
  if (event.target !== pasteBox) pasteBoard(event.clipboardData.getData("text"));
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  openFile(file);
});
