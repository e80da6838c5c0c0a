import type { Detector } from "../../core/detector.js";
import type { Position } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import type { JsonObject } from "../../core/json.js";
import { spanOf } from "../../core/place.js";
import { findCredentials } from "../../privacy/secrets.js";
import { digest } from "../../util/digest.js";

const SECRET = incidentKind(
  "secret",
  {
    count: [1, "different credentials"],
    subject: ["GitHub token", "their kinds"],
    place: ["a tool result", "where the first one is"],
  },
  { inHelpers: true },
);

interface State {
  kindByDigest: Map<string, string>;
  first?: { at: Position; place: string };
}

function searchText(state: State, text: string, at: Position, place: string): void {
  for (const { kind, secret } of findCredentials(text)) {
    state.first ??= { at, place };
    state.kindByDigest.set(digest(secret.replace(/\\n|\W/g, "")), kind);
  }
}

/** Without recursion, since arguments may be nested to any depth. */
function searchArguments(state: State, input: unknown, at: Position): void {
  const values = [input];
  for (const value of values) {
    if (typeof value === "string") searchText(state, value, at, "a call's arguments");
    else if (typeof value === "object" && value !== null)
      for (const key in value) values.push((value as JsonObject)[key]);
  }
}

/** Credentials in the conversation. Only their kind, place and a digest are kept. */
export const secretExposure: Detector<State> = {
  name: "secret-exposure",
  incidents: [SECRET],
  categories: { secret_exposure: { part: "sessions" } },
  fold: {
    start: () => ({ kindByDigest: new Map() }),
    on: {
      user_input: (state, { at, text }) => searchText(state, text, at, "a prompt"),
      notice: (state, { at, text }) => searchText(state, text, at, "a notice"),
      assistant_text: (state, { at, text }) => searchText(state, text, at, "an answer"),
      tool_call: (state, { at, input }) => searchArguments(state, input, at),
      tool_result: (state, { at, text }) => searchText(state, text, at, "a tool result"),
    },
    finish({ kindByDigest, first }) {
      if (!first) return [];
      const fields = {
        count: kindByDigest.size,
        subject: [...new Set(kindByDigest.values())].join(", "),
        place: first.place,
      };
      return [SECRET.create(fields, spanOf(first.at), { identity: digest([...kindByDigest.keys()].sort().join()) })];
    },
  },
};
