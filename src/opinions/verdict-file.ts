import { join } from "node:path";
import { z } from "zod";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { Scanned } from "../core/facts.js";
import { SEVERITIES } from "../core/finding.js";
import { asObject, parseJson } from "../core/json.js";
import type { Pointer } from "../core/place.js";
import type { Unreadable } from "../core/session.js";
import { readText } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import type { Kept, Verdict } from "./opinion.js";
import { stateOfLog, verdictFileOf, verdictFolder } from "./verdict-place.js";

const FORMAT = { format: "agent-doctor-verdicts", version: 1 } as const;

const place = { offset: z.number(), time: z.number().nullable() };
const pointer = z.object({
  kind: z.custom<Pointer["kind"]>((kind) => typeof kind === "string"),
  entry: z.int(),
  ...place,
  callId: z.string().optional(),
});
/** It also strips what may not be kept, since a key that it does not name is left out. */
const verdict = z.object({
  from: z.int(),
  to: z.int(),
  packet: z.string(),
  reader: z.string(),
  rejected: z.int(),
  opinions: z.array(
    z.object({
      category: z.string(),
      severity: z.enum(SEVERITIES),
      title: z.string(),
      next: z.string(),
      span: z.object({ firstEntry: z.int(), lastEntry: z.int(), ...place, evidence: z.array(pointer).optional() }),
      quoteEntry: z.int(),
      quotePlace: z.object({ text: z.int(), start: z.int(), length: z.int() }).optional(),
    }),
  ),
}) satisfies z.ZodType<Verdict>;
const file = z.object({ log: z.string(), verdicts: z.array(verdict) });

const pathOf = ({ session }: Scanned, env: Environment): string => join(verdictFolder(env), verdictFileOf(session));

/** A file that cannot be used is noted in `unreadable`. */
export function readVerdicts(member: Scanned, env: Environment, unreadable: Unreadable[] = []): Kept {
  const path = pathOf(member, env);
  const text = caught(FileError, () => readText(path));
  const data = text instanceof FileError ? undefined : parseJson(text);
  const isKnown = asObject(data).version === FORMAT.version;
  const kept = isKnown ? file.safeParse(data).data : undefined;
  if (kept) return { verdicts: kept.verdicts, isCurrent: kept.log === stateOfLog(member) };
  const fault = "it is not a model's verdict that this release can read; delete it, or ask again";
  if (!(text instanceof FileError && text.missing))
    unreadable.push({ path, error: text instanceof FileError ? text.reason : fault });
  return { verdicts: [], isCurrent: false };
}

export function writeVerdicts(member: Scanned, verdicts: readonly Verdict[], env: Environment): void {
  const content = { ...FORMAT, ...file.parse({ log: stateOfLog(member), verdicts }) };
  writeAtomically(pathOf(member, env), `${JSON.stringify(content)}\n`);
}
