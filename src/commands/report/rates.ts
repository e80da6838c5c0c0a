import type { DiagnosedSession, Member } from "../../core/facts.js";
import type { AppliedRemedy } from "../../core/remedy.js";
import type { ScopeDiagnosis } from "../../diagnosis/diagnose.js";
import { troubleRates } from "../../diagnosis/trouble-rates.js";
import type { ProjectOf } from "../../sessions/projects.js";
import { rootOf } from "../../sessions/relatives.js";
import { type KeyOf, keysBy } from "../../spend/sums.js";
import type { RemedyLine, Work } from "./data.js";
import type { Context } from "./line.js";

/** The counts behind the rates of `usage`, split so finely that the page can add them up for any filter. */

type Key = [row: number, week: string | null, model: string | null];

/** The work of each of `roots`, in their order. */
export function workOf(roots: readonly DiagnosedSession[], diagnosis: ScopeDiagnosis, { billed }: Context): Work[][] {
  const rowOf = new Map<Member, number>(roots.map((root, index) => [rootOf(root), index]));
  const [weekOf, modelOf] = [keysBy("week", billed), keysBy("model", billed)];
  const keyOf: KeyOf = (root, row) =>
    JSON.stringify([rowOf.get(root) ?? -1, weekOf(root, row) ?? null, modelOf(root, row) ?? null] satisfies Key);
  const work = roots.map((): Work[] => []);
  for (const [key, { turns, troubles }] of troubleRates(keyOf, { ...diagnosis, billed })) {
    const [row, week, model]: Key = JSON.parse(key);
    work[row]?.push([week, model, turns, troubles]);
  }
  return work;
}

/** A week does not depend on the session, so `anyRoot` may be any. */
export function remedyLines(
  remedies: readonly AppliedRemedy[],
  anyRoot: DiagnosedSession,
  projectOf: ProjectOf,
  { billed }: Context,
): RemedyLine[] {
  const weekOf = keysBy("week", billed);
  return remedies.map((remedy) => ({
    ...remedy,
    workspace: projectOf(remedy.workspace),
    week: weekOf(anyRoot, { time: Date.parse(remedy.effect.since), service: {} }) ?? "",
  }));
}
