// Tells a story to `work/`, and gives what it makes of it. A story is as in detector.js.
import { deserialize, serialize } from "node:v8";
import { expect } from "vitest";
import { finishWork, followWork, sealWork, startWork } from "../../src/work/index.ts";
import { eventsOf } from "./detector.js";

function heardIn(story, withBookmarks) {
  const heard = [];
  const listen = (event) => heard.push(structuredClone(event));
  let state = startWork(true);
  for (const event of eventsOf(story)) {
    followWork(state, listen)(event);
    if (!withBookmarks) continue;
    sealWork(state);
    state = deserialize(serialize(state));
  }
  finishWork(state, listen);
  return heard;
}

/** The things of one kind, such as `check`. Reading on from a bookmark after each event must give the same. */
export function workOf(kind, ...story) {
  const heard = heardIn(story, false);
  expect(heardIn(story, true), "reading on").toEqual(heard);
  return heard.filter((event) => event.kind === kind);
}
