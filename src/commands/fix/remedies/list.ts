import { isAbsolute } from "node:path";
import type { Environment } from "../../../core/environment.js";
import type { DiagnosedSession } from "../../../core/facts.js";
import type { Unreadable } from "../../../core/session.js";
import { followUpRemedies, judge } from "../../../diagnosis/diagnose.js";
import { byUrgency } from "../../../diagnosis/ranking.js";
import { type ReadingOptions, readScope } from "../../../diagnosis/reading/sessions.js";
import { chosenAmong, type ProjectRemedy } from "../../../diagnosis/remedies/in-projects.js";
import { foldersUpFrom, realLocation } from "../../../io/files.js";
import { isInside, workspaceOf } from "../../../sessions/workspace.js";
import { distinctBy, groupBy } from "../../../util/collections.js";

/** The remedies for the troubles in one workspace's sessions. */

export interface RemedyListing {
  workspace: string;
  /** The most urgent first. */
  steps: ProjectRemedy[];
  sessions: number;
  /** Sessions that were started in a folder inside the workspace, and so have other remedies. */
  sessionsInside: number;
  unreadable: Unreadable[];
}

/** `--apply` cannot install the hook, so the line that asks for the same is listed beside it. */
function worthListing(steps: readonly ProjectRemedy[]): ProjectRemedy[] {
  const { step, next } = chosenAmong(steps);
  const inItsPlace = step?.offer.force === "hook" && !step.effect && steps.find(({ offer }) => offer.force === "prose");
  return [...steps.filter(({ effect }) => effect), step, inItsPlace, next].flatMap((one) => one || []);
}

/** From a subfolder, the workspace is the nearest folder above that has sessions. The home folder owns no project. */
function nearestWorkspace(folder: string, known: ReadonlyMap<string, unknown>, env: Environment): string {
  const candidates = foldersUpFrom(folder).filter((above) => above === folder || !isInside(env.home, above));
  return candidates.find((above) => known.has(above)) ?? folder;
}

export async function listRemedies(
  folder: string,
  options: ReadingOptions & { since?: string; isNamed: boolean },
  env: Environment,
): Promise<RemedyListing> {
  const { members: all, reading, unreadable } = await readScope({ ...options, all: true }, env);
  const named = groupBy(all, workspaceOf);
  const byFolder = groupBy([...named], ([name]) => (name && isAbsolute(name) ? realLocation(name) : ""));
  const workspace = options.isNamed ? folder : nearestWorkspace(folder, byFolder, env);
  const membersAt = (place: string): DiagnosedSession[] => (byFolder.get(place) ?? []).flatMap(([, own]) => own);
  const members = membersAt(workspace);
  const inside = [...byFolder.keys()].filter((place) => place !== workspace && isInside(place, workspace));
  const judged = await judge(members, reading, env, { withoutCosts: true });
  const { steps } = await followUpRemedies(
    [judged],
    reading,
    { isWhole: options.since === undefined, unreadable },
    env,
  );
  const worstFirst = [...steps].sort(([a], [b]) =>
    byUrgency({ ...a, category: a.check.category }, { ...b, category: b.check.category }),
  );
  const listed = worstFirst.flatMap(([, own]) => worthListing(own));
  return {
    workspace,
    steps: distinctBy(listed, ({ offer }) => offer.id),
    sessions: members.length,
    sessionsInside: inside.flatMap(membersAt).length,
    unreadable: [...reading.unreadableRunbooks, ...unreadable],
  };
}
