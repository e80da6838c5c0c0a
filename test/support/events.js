// Reads the records that a test writes, and gives a function from kinds of event to the events.
import path from "node:path";
import { expect } from "vitest";
import { readSession } from "../../src/sessions/read.ts";
import { sessionAtPath } from "../../src/sessions/select.ts";
import { put, tempDir } from "./cli.js";

export const minute = (count) => new Date(Date.UTC(2026, 0, 5, 10, count)).toISOString();

function eventsOf(session) {
  const events = [];
  expect(readSession(session, (event) => events.push(event)).unknown_kinds).toEqual({});
  return (...kinds) => events.filter((event) => kinds.includes(event.kind));
}

export function readLog(records) {
  const home = tempDir();
  return eventsOf(sessionAtPath(put(path.join(home, "log.jsonl"), records), { home, cwd: home, vars: {} }));
}

export const outcomesOf = (events) => events.map(({ outcome }) => outcome);
