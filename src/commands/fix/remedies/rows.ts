import { UsageError } from "../../../core/errors.js";
import type { Effect, Prescription } from "../../../core/remedy.js";
import { runtimeOf } from "../../../diagnosis/occurrence.js";
import type { ProjectRemedy } from "../../../diagnosis/remedies/in-projects.js";
import type { Applied } from "../../../remedies/journal.js";
import type { Project } from "../../../remedies/project.js";
import { faultInTarget, whyByHand } from "../../../remedies/writable.js";

export interface RemedyRow extends Prescription {
  id: string;
  category: string;
  title: string;
  agent: string;
  state: "proposed" | "applied" | "ineffective";
  effect?: Effect;
  /** Why `--apply` leaves it to the user. */
  by_hand?: string;
  /** Why its file could not be edited. */
  fault?: string;
  /** The agent will skip its file until the user trusts the project. */
  needs_trust?: true;
}

const skipsProjectFiles = ({ install, setup }: Project): boolean =>
  install
    .settingsFiles(setup.env, setup.workspace)
    .some((file) => file.scope === "project" && install.reads?.(file, setup) === false);

export function rowOf({ offer, project, trouble, effect }: ProjectRemedy, isNamed: boolean): RemedyRow {
  const { id, target, text, force } = offer;
  const { category, title } = trouble.check;
  const state = !effect ? "proposed" : effect.verdict === "ineffective" ? "ineffective" : "applied";
  const by_hand = effect || !project ? undefined : whyByHand(project, offer, isNamed);
  const isSkipped = force !== "prose" && !by_hand && project && skipsProjectFiles(project);
  return {
    id,
    category,
    title,
    agent: runtimeOf(trouble),
    target,
    text,
    state,
    effect,
    by_hand,
    fault: effect || by_hand || !project ? undefined : faultInTarget(project, offer),
    needs_trust: isSkipped || undefined,
  };
}

export const rowOfApplied = ({ id, category, title, agent, target, text }: Applied): RemedyRow => ({
  id,
  category,
  title,
  agent,
  target,
  text,
  state: "applied",
});

/** A mistyped id is an error, since it would pass for "nothing to do". */
export function chosen(rows: readonly RemedyRow[], only: readonly string[] | undefined): RemedyRow[] {
  const isNamed = ({ id, category }: RemedyRow, name: string): boolean => name === id || name === category;
  const unknown = only?.find((name) => !rows.some((row) => isNamed(row, name)));
  if (unknown !== undefined)
    throw new UsageError(`this workspace has no remedy "${unknown}"; \`agent-doctor fix --remedies\` lists them`);
  return rows.filter((row) => only?.some((name) => isNamed(row, name)) ?? true);
}
