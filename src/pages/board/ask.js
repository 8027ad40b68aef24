// Requests to the analyst, and the page's one line for messages.

const message = html("p", { class: "message", role: "alert" });
const SILENT = "Tilefish does not answer. Start `tilefish board` again; the game is kept.";

function say(text, isBad = false) {
  message.textContent = text;
  message.classList.toggle("bad", isBad);
}

async function askServer(path, body, signal) {
  return fetch(path, { method: "POST", body, signal }).then((response) => response.json()).catch((error) => {
    throw signal?.aborted ? error : new Error(SILENT);
  });
}

/** On a static site, which network answers. */
const networkNote = html("p", { class: "note network", role: "status", hidden: "" });

/** Takes a request and gives its answer. A static site has a module for that, in place of the server. */
const analyst = !data.module ? askServer : import(data.module).then(({ connect }) => connect((text, isNewNetwork) => {
  [networkNote.textContent, networkNote.hidden] = [text, !text];
  if (isNewNetwork) adviseAnew();
}));

/** Sends a request. A failure is an error with the analyst's own words. */
async function ask(path, body, signal) {
  const answer = await (await analyst)(path, body instanceof Blob ? body : JSON.stringify(body), signal);
  if (message.textContent.endsWith(SILENT)) say("");
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Asks about a board of a game, under that game's odds and the page's goal. */
const askAbout = (path, game, { cells, columns }, more, signal) =>
  ask(path, { cells, columns, tile: goalFor({ cells }), four_chance: game.fourChance, ...more }, signal);

function complain(error) {
  if (error.name !== "AbortError") say(error.message, true);
}

const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
