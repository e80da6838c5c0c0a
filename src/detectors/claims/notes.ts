import type { DiagnosedSession } from "../../core/facts.js";
import type { JudgedClaim, RecordedEffect } from "./claim.js";

export const NAME = "claims";

/** An effect as JSON without keys, which is a third of the size. */
type Row = [
  RecordedEffect["kind"],
  RecordedEffect["result"],
  number,
  number,
  number | null,
  string?,
  RecordedEffect["change"]?,
];

export function packNotes(claims: readonly JudgedClaim[], effects: readonly RecordedEffect[]): string {
  const rows = effects.map(({ kind, result, entry, offset, time, file, change }): Row => {
    return [kind, result, entry, offset, time, file, change];
  });
  return JSON.stringify({ claims, rows });
}

/** A session's claims as it alone shows them, and the effects on which a relative's claim can rest. */
export function notesOf({ session, facts }: DiagnosedSession): { claims: JudgedClaim[]; effects: RecordedEffect[] } {
  const { claims = [], rows = [] }: { claims?: JudgedClaim[]; rows?: Row[] } = JSON.parse(facts.notes[NAME] ?? "{}");
  const effects = rows.map(([kind, result, entry, offset, time, file, change]) => {
    return {
      kind,
      result,
      file: file ?? undefined,
      change: change ?? undefined,
      entry,
      offset,
      time,
      ref: session.ref,
    };
  });
  return { claims, effects };
}
