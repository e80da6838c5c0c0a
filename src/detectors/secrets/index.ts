import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import type { JsonObject } from "../../core/json.js";
import { findCredentials, mayHoldCredential } from "../../privacy/secrets.js";
import { digest } from "../../util/digest.js";

const MAX_CREDENTIALS = 100;
const MAX_ARGUMENT_DEPTH = 20;

/** Credentials in the conversation. Only their kind, place and a digest are kept. */
export function secretsFold(): Fold<Incident[]> {
  const kindByDigest = new Map<string, string>();
  let first: { at: Position; place: string } | undefined;

  function note(text: string, at: Position, place: string): void {
    for (const { kind, secret } of findCredentials(text)) {
      first ??= { at, place };
      if (kindByDigest.size < MAX_CREDENTIALS) kindByDigest.set(digest(secret.replace(/\\n|\W/g, "")), kind);
    }
  }

  function search(value: unknown, at: Position, place: string, depth = 0): void {
    if (typeof value === "string") {
      if (mayHoldCredential(value)) note(value, at, place);
    } else if (typeof value === "object" && value !== null && depth < MAX_ARGUMENT_DEPTH) {
      for (const key in value) search((value as JsonObject)[key], at, place, depth + 1);
    }
  }

  return {
    on: {
      user_input: ({ at, text }) => search(text, at, "a prompt"),
      notice: ({ at, text }) => search(text, at, "a notice"),
      assistant_text: ({ at, text }) => search(text, at, "an answer"),
      tool_call: ({ at, input }) => search(input, at, "a call's arguments"),
      tool_result: ({ at, text }) => search(text, at, "a tool result"),
    },
    finish() {
      if (!first) return [];
      const fields = {
        count: kindByDigest.size,
        subject: [...new Set(kindByDigest.values())].join(", "),
        place: first.place,
      };
      return [
        incident("secret", fields, spanOf(first.at), { identity: digest([...kindByDigest.keys()].sort().join()) }),
      ];
    },
  };
}
