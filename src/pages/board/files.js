// Boards and games in and out: paste, open, copy and save, and the lists of games and of lines.

const boardText = ({ cells, columns }) => cells.map((exponent, at) => (at % columns ? " " : "/") + tileText(exponent)).join("").slice(1);

/** A line as `tilefish review` reads it: a board and its moves. */
function gameText(line = state.line) {
  const entry = (twig) => {
    const { slide, cell, isFour } = turnTo(twig);
    return !slide ? boardText(twig) : twig.pending ? slide : `${slide} ${isFour ? 4 : 2}@${cellName(cell, twig.columns)}`;
  };
  return line.map(entry).join("\n") + "\n";
}

function refuseIfLarge(blob) {
  if (blob.size > data.largest_upload * 2 ** 20) throw new Error(`it is over ${data.largest_upload} MiB; \`tilefish review\` reads files of any size`);
  return blob;
}

async function pasteBoard(text) {
  const action = ++state.actions;
  try {
    const { boards, ...board } = await ask("paste", refuseIfLarge(new Blob([text])));
    if (action !== state.actions) return;
    setBoard(board);
    say(boards > 1 ? `This is the first of ${grouped(boards)} boards. To step through a game, open it as a file.` : sizeText(board) === "4x4" ? "" : `The board is ${sizeText(board)}.`);
  } catch (error) {
    say(`That is no board: ${error.message}`, true);
  }
}

// The last results file that was opened is kept as it was then, so that its list of games stays true.
const FILE_CACHE = "tilefish-file";
let lastFile = null;

async function keepFile(id, blob) {
  lastFile = { id, blob };
  await caches.delete(FILE_CACHE);
  await (await caches.open(FILE_CACHE)).put(id, new Response(blob));
}

async function keptFile(id) {
  const blob = lastFile?.id === id ? lastFile.blob : await caches.match(id).then((response) => response?.blob());
  if (!blob) throw new Error("the browser has not kept it, so open it again");
  return blob;
}

/** Opens the game of a file that has this number, or else its worst. `bytes` is a promise of the file's. */
async function openGame({ id, name }, bytes, number = "") {
  const action = ++state.actions;
  say(`Reviewing ${name}…`);
  try {
    const blob = await bytes;
    const review = await ask(`open/${state.goal}/${number}`, blob);
    const [problem] = review.review.problems;
    const summary = [review.caveat, problem && `Line ${problem.line}: ${problem.cause}.`, review.summary].filter(Boolean).join(" ");
    const game = { ...emptyGame(name, review.four_chance), summary, fault: review.forfeit ?? undefined, file: { id, name, number, games: review.games } };
    const line = addFrames(game, addReview(framesOf(review.playbacks), review));
    game.opened = game.tip = line.at(-1).index;
    if (review.games.length > 1 && lastFile?.id !== id) keepFile(id, blob).catch(() => {});
    if (action !== state.actions) return;
    const first = review.review.last_chance ?? review.review.mistakes[0];
    state.mode = "play";
    act(game, line.at(-1), line[0]);
    if (first) viewer.goToMove(first.move);
  } catch (error) {
    if (action === state.actions) say(`${name} cannot be opened: ${error.message}`, true);
  }
}

function openFile(file) {
  const copy = async () => new Blob([await refuseIfLarge(file).arrayBuffer()]);
  openGame({ id: randomSeed().toString(36), name: file.name }, copy());
}

function saveGame() {
  const href = URL.createObjectURL(new Blob([gameText()], { type: "text/plain" }));
  html("a", { href, download: "2048-game.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function copyBoard() {
  const text = (pasteBox.value = boardText(subject()));
  navigator.clipboard.writeText(text).then(() => say(`Copied ${text}`), () => say("The browser refuses to copy. The board is in the text box."));
}

/** A list to choose from. `fill` takes each entry's label and action, and the place of the chosen one. */
function chooser(label) {
  let [actions, shown] = [[], ""];
  const select = html("select", { "aria-label": label, change: () => actions[select.selectedIndex]() });
  const node = html("label", { class: "chooser", hidden: "" }, html("span", { class: "note" }, label), select);
  return { node, fill(entries, chosen) {
    const labels = entries.map(([text]) => text);
    actions = entries.map(([, action]) => action);
    node.hidden = entries.length < 2;
    // Filling a list again would close it under a person who has it open.
    if (shown !== (shown = JSON.stringify([labels, chosen]))) {
      select.replaceChildren(...labels.map((text, place) => html("option", { selected: place === chosen && "" }, text)));
    }
  } };
}

const lists = { lines: chooser("Lines of this game"), file: chooser("Game of the file"), games: chooser("Earlier games") };
const gameNotes = html("p", { class: "note cause" });

function drawLists() {
  const { game, line } = state;
  const [onLine, tips] = [new Set(line), [...new Set([...tipsOf(game), line.at(-1)])]];
  const entry = (tip) => {
    const own = lineTo(tip);
    const [moves, fork] = [own.filter((twig) => twig.via).length, own.findLast((twig) => onLine.has(twig))];
    const parting = fork && fork !== tip && fork.slide ? `, from move ${grouped(fork.move)}` : "";
    const label = `${tip.index === game.opened ? "As opened: " : ""}${counted(moves, "move")}, score ${grouped(tip.score)}${parting}`;
    return [moves ? label : boardText(tip), () => act(game, tip, parting ? fork : tip)];
  };
  lists.lines.fill(tips.map(entry), tips.indexOf(line.at(-1)));

  const { file = { games: [] } } = game;
  const choices = file.games.map(([engine, seed, score, placer], number) =>
    [`${engine}${placer ? ` against ${placer}` : ""}, seed ${seed}, score ${grouped(score)}`, number]);
  lists.file.fill([["The lowest score", ""], ...choices].slice(0, choices.length > 1 ? undefined : 0)
    .map(([label, number]) => [label, () => openGame(file, keptFile(file.id), number)]), file.number === "" ? 0 : file.number + 1);

  const games = [...state.games].filter((one) => one === game || isWorthListing(one)).sort((a, b) => b.changed - a.changed);
  lists.games.fill(games.map((one) => {
    const [tip, time] = [one.twigs[one.tip], new Date(one.changed).toLocaleString([], { dateStyle: "short", timeStyle: "short" })];
    return [`${one.title}, score ${grouped(tip.score)}, ${time}`, () => act(one, tip)];
  }), games.indexOf(game));
  const odds = game.fourChance === 10 ? "" : `${game.fourChance}% of new tiles are 4s.`;
  gameNotes.textContent = [game.summary, game.fault, odds].filter(Boolean).join(" ");
}

const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

const pasteBox = html("textarea", { rows: 2, spellcheck: "false", "aria-label": "Board to paste", placeholder: "Paste a board, such as 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2" });
const fileInput = html("input", { type: "file", hidden: "", change() {
  if (fileInput.files[0]) openFile(fileInput.files[0]);
  fileInput.value = "";
} });
const files = html("div", { class: "card files" },
  gameNotes, lists.lines.node, lists.file.node, lists.games.node,
  html("div", { class: "paste" }, pasteBox, button("Set board", () => pasteBoard(pasteBox.value))),
  row(button("Open a game", () => fileInput.click()), button("Save game", saveGame), button("Copy board", copyBoard), button("Forget game", forgetGame), sizeChoice, fileInput));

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
