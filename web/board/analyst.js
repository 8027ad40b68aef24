// What the static board asks in place of a server: the analyst, in Workers.

import { browser } from "../src/browser.js";
import { NETWORKS } from "../src/files.js";
import { Thread, unlessAborted } from "../src/thread.js";

/** An analyst on one network. Files and pasted boards have threads of their own, so that they and the hints never wait for each other. */
class Analyst {
  /** @type {Map<string, Promise<Thread>>} */
  #threads = new Map();
  /** @type {Set<Promise<unknown>>} */
  #unanswered = new Set();
  #network;

  /** @param {keyof typeof NETWORKS} network */
  constructor(network) {
    this.#network = network;
  }

  /**
   * A thread that has failed is started again by the next request.
   * @param {string} path
   * @param {string | Blob} body
   * @param {AbortSignal} [signal]
   */
  ask(path, body, signal) {
    const job = /^(paste|open)/.exec(path)?.[0] ?? "boards";
    // Reading a board takes no network, and the small one starts sooner.
    const data = NETWORKS[job === "paste" ? "small" : this.#network]();
    const thread = this.#threads.get(job) ?? Thread.start(browser, [new URL("./board.pack", import.meta.url), ...data]);
    this.#threads.set(job, thread);
    const answer = thread.then((thread) => thread.ask({ kind: `/${path}`, body, signal })).then(JSON.parse);
    this.#unanswered.add(answer);
    answer.catch(() => this.#threads.get(job) === thread && this.#threads.delete(job)).then(() => this.#unanswered.delete(answer));
    return unlessAborted(answer, signal);
  }

  /** Ends the threads once they have answered. */
  async retire() {
    await Promise.allSettled(this.#unanswered);
    for (const thread of this.#threads.values()) (await thread).close(new Error("another network has taken over"));
  }
}

/** Has the browser keep the site, and waits for that, so that nothing is fetched twice. A page that is not secure cannot be kept. */
async function keepOffline() {
  const { installing, active } = await navigator.serviceWorker.register("offline.js");
  while (!active && installing && !["activated", "redundant"].includes(installing.state)) {
    await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
  }
}

/**
 * Gives the function that answers the page's requests.
 * @param {(note: string, isNewNetwork: boolean) => void} tell
 */
export function connect(tell) {
  let analyst = new Analyst("small");
  tell("A small network answers while the full one loads.", false);

  async function takeFullNetwork() {
    const full = new Analyst("full");
    try {
      await keepOffline().catch(() => {});
      await full.ask("", "");
    } catch (error) {
      addEventListener("online", takeFullNetwork, { once: true });
      return tell(`A small network answers, since the full one did not load. ${/** @type {Error} */ (error).message}`, false);
    }
    analyst.retire();
    analyst = full;
    tell("", true);
  }

  // An empty request shows that a thread has started. The first has the connection to itself.
  analyst.ask("", "").then(takeFullNetwork, takeFullNetwork);
  /** @type {Analyst["ask"]} */
  return (path, body, signal) => analyst.ask(path, body, signal);
}
