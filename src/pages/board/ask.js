// Requests to the analyst, and the page's one line for messages.

const message = html("p", { class: "message", role: "alert" });
const SILENT = "Tilefish does not answer. Start `tilefish board` again; the game is kept.";

function say(text, isBad = false) {
  message.textContent = text;
  message.classList.toggle("bad", isBad);
}

/** Sends a request. A failure is an error with the analyst's own words. */
async function ask(path, body, signal) {
  const options = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal };
  const answer = await fetch(path, options).then((response) => response.json()).catch((error) => {
    throw signal?.aborted ? error : new Error(SILENT);
  });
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
