import { sumWaste } from "../../core/cost.js";
import type { Cause, Finding } from "../../core/finding.js";
import type { ScopeDiagnosis } from "../../diagnosis/diagnose.js";
import { withoutCopies } from "../../diagnosis/findings.js";
import { type Occurrence, sessionOf, timesIn, timesOf } from "../../diagnosis/occurrence.js";
import { signatureOf } from "../../diagnosis/signature.js";
import { isTrouble } from "../../diagnosis/trouble-rates.js";
import { groupBy } from "../../util/collections.js";
import { isoTime } from "../../util/format.js";
import type { CausePart } from "./data.js";

/** Divides each cause among the report's rows, so that the page can add it up for any filter. */
export function causeDivider(
  { occurrences, from }: ScopeDiagnosis,
  rowOf: (one: Occurrence) => number | undefined,
  findingsIn: (row: number) => readonly Finding[],
): (cause: Cause) => CausePart[] {
  const bySignature = groupBy(occurrences, (one) => signatureOf(one));
  return ({ signatures, severity }) => {
    const own = new Set(signatures);
    const found = signatures.flatMap((signature) => withoutCopies(bySignature.get(signature) ?? []));
    return [...groupBy(found, rowOf)].flatMap(([row, here]): CausePart[] => {
      if (row === undefined) return [];
      const findings = findingsIn(row).filter(({ signature }) => own.has(signature));
      const troubleTimes = here.filter(isTrouble).flatMap(timesOf);
      const part = {
        row,
        ...timesIn(here, severity),
        sessions: new Set(here.map(sessionOf)).size,
        waste: sumWaste(findings.map(({ waste }) => waste)),
        last_seen: isoTime(here.flatMap(timesOf).reduce((a, b) => Math.max(a, b), -Infinity)),
        troubles: troubleTimes.filter((time) => time >= from).length,
      };
      return [part];
    });
  };
}
