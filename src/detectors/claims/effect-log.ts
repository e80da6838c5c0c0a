import type { Claim, RecordedEffect } from "./claim.js";
import { changesCode } from "./judge.js";

const RESULTS = ["passed", "failed", "unknown"] as const;
const KINDS = ["tests", "build", "lint", "typecheck", "commit", "push", "opaque", "edit", "git"] as const;
const ANY_FILE = "any file";
const ANY_CODE = "any code";
const FILE_BEFORE_COMMIT = "file before commit";
const GENERAL_KEYS = [
  ...KINDS.flatMap((kind) => RESULTS.map((result) => `${kind} ${result}`)),
  ...[ANY_FILE, ANY_CODE, FILE_BEFORE_COMMIT],
];

/** A judgement looks only at the latest effect under each of a few keys, however long the session is. */
export function keysOf(effect: RecordedEffect): string[] {
  const { kind, result, file } = effect;
  if (kind !== "file") return [`${kind} ${result}`];
  return [`file ${result} ${file}`, ANY_FILE, ...(changesCode(effect) ? [ANY_CODE] : [])];
}

export function keysFor({ kind, file }: Claim): string[] {
  return kind === "file" ? [...GENERAL_KEYS, ...RESULTS.map((result) => `file ${result} ${file}`)] : GENERAL_KEYS;
}

export interface EffectLog {
  latest: Map<string, { effect: RecordedEffect; order: number }>;
  count: number;
}

export function record(log: EffectLog, effect: RecordedEffect): void {
  const lastFile = effect.kind === "commit" && log.latest.get(ANY_FILE);
  if (lastFile) log.latest.set(FILE_BEFORE_COMMIT, lastFile);
  const entry = { effect, order: log.count++ };
  for (const key of keysOf(effect)) log.latest.set(key, entry);
}

/** The latest effects that bear on a claim, or without one all the latest, in the order in which they happened. */
export function effectsIn({ latest }: EffectLog, claim?: Claim): RecordedEffect[] {
  const entries = claim ? keysFor(claim).flatMap((key) => latest.get(key) ?? []) : latest.values();
  return [...new Set(entries)].sort((a, b) => a.order - b.order).map(({ effect }) => effect);
}
