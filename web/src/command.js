#!/usr/bin/env node
// `tilefish-node [--network full]`: the protocol on stdin and stdout, so that the package can enter an arena.

import { setMaxListeners } from "node:events";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

import { Engine } from "./node.js";

/** What a line and its answer take to pass between the two threads. */
const HOPS_MILLISECONDS = 0.15;

/** @param {Error} error */
function fail(error) {
  console.error(`error: ${error.message}`);
  process.exit(1);
}

/** @param {string} line */
const isEndless = (line) => /\binfinite\b/i.test(line) && !/\b(movetime|time|depth|nodes)\b/i.test(line);

async function speak() {
  const { values } = parseArgs({ options: { network: { type: "string" } } });
  const engine = await Engine.load({ network: /** @type {"small" | "full"} */ (values.network), options: { MoveOverhead: HOPS_MILLISECONDS } });
  const end = new AbortController();
  setMaxListeners(0, end.signal);
  const onLine = (/** @type {string} */ line) => process.stdout.write(`${line}\n`);
  process.stdout.on("error", () => process.exit(0));
  for await (const line of createInterface({ input: process.stdin })) {
    engine.send(line, { onLine, signal: isEndless(line) ? end.signal : undefined }).catch(fail);
    if (/^\s*quit\s*$/i.test(line)) break;
  }
  end.abort();
  process.stdin.destroy();
}

speak().catch(fail);
