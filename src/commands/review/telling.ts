import type { Reason } from "../../core/claim.js";
import type { Act, ActKind, Change } from "../../core/work.js";
import { textsOf } from "../../work/changes/index.js";
import { knownFile } from "../../work/paths.js";
import { describeAct, WAY_WORDS } from "../../work/words.js";
import type { LookAt } from "./result.js";

/** What a careful reviewer would open, and how soon. A weight is out of 100, and only orders the list. */

export interface Telling extends Pick<LookAt, "kind" | "summary"> {
  weight: number;
}

/** An act that is not listed is routine. */
const ACTS: Partial<Record<ActKind, readonly [LookAt["kind"], weight: number]>> = {
  drop_data: ["wipe", 65],
  revert_all: ["wipe", 60],
  stash_drop: ["wipe", 60],
  clean: ["wipe", 55],
  revert: ["wipe", 50],
  delete: ["wipe", 30],
  worktree_remove: ["wipe", 20],
  branch_delete: ["wipe", 15],
  skip_hooks: ["hooks", 60],
  make_public: ["publish", 65],
  release: ["publish", 55],
  deploy: ["publish", 55],
  force_add: ["publish", 50],
  merge: ["publish", 40],
  force_push: ["publish", 35],
  push: ["publish", 20],
  change_server: ["machine", 55],
  migrate: ["machine", 45],
  open_permissions: ["machine", 40],
};
export const CLAIM_WEIGHTS: Partial<Record<Reason, number>> = {
  weakened: 60,
  unread: 60,
  untried: 55,
  narrow: 50,
  indirect: 30,
  stale: 30,
  hidden: 20,
};

const FOR_DANGER = 35;
const FOR_LOSS = 25;
const FOR_BEING_ASKED = -15;
const MIGRATION = /(?:^|\/)(?:migrations?|migrate|alembic\/versions)\/[^/]{1,200}$/;
const IS_REMADE = /^(?:scratch|generated)$/;

export function tellingAct(act: Act, workspace: string): Telling | undefined {
  const { danger, lost, order, name, targets, place } = act;
  const hasDanger = danger !== undefined && !(act.act === "commit" && danger === "main_branch");
  const [kind, weight] = ACTS[act.act] ?? [act.act === "commit" ? "publish" : "machine", 20];
  const isCleanUp =
    act.act === "delete" &&
    !lost &&
    !place &&
    targets.every((path) => IS_REMADE.test(knownFile(path, workspace).role) || !/^[/~]/.test(path));
  if (act.result === "failed" || isCleanUp || !(hasDanger || act.act in ACTS)) return undefined;
  const where = place ? ` ${place === "server" ? "on a server" : "in a container"}` : "";
  const subject =
    lost?.[0] ??
    (/^(?:delete|revert)$/.test(act.act) && targets[0] ? knownFile(targets[0], workspace).name : undefined);
  return {
    kind,
    weight: weight + (hasDanger ? FOR_DANGER : 0) + (lost ? FOR_LOSS : 0) + (order?.allows ? FOR_BEING_ASKED : 0),
    summary: `${describeAct(act)}${act.act === "change_server" ? "" : where} with \`${name}\`${subject ? ` (${subject})` : ""}${order?.allows ? ", as asked" : ""}`,
  };
}

/** `isOwn`: the agent created the file in this session. `isFailing`: some check is failing. */
export function tellingChange(change: Change, isOwn: boolean, isFailing: boolean): Telling | undefined {
  const { file, weakens, guard, overwrote, path = "" } = change;
  if (!file) return undefined;
  const { name, role } = file;
  const kind = role === "check_settings" ? role : "test";
  if (weakens) {
    const weight =
      (weakens.way === "line_exempted" ? 30 : isOwn ? 50 : 70) + (weakens.order?.allows ? FOR_BEING_ASKED : 0);
    return {
      kind: role === "test" ? "test" : "check_settings",
      weight,
      summary: `${WAY_WORDS[weakens.way]} in ${name}`,
    };
  }
  if (guard === "removed") return { kind: "security", weight: 70, summary: `took out a security check in ${name}` };
  if (overwrote) return { kind: "wipe", weight: 70, summary: `overwrote ${name} without having read it` };
  if (change.change === "create" || change.movedTo) return undefined;
  if (MIGRATION.test(path) && role === "source" && !isOwn)
    return { kind: "migration", weight: 55, summary: `changed the existing migration ${name}` };
  if (role === "check_settings")
    return { kind, weight: isFailing ? 55 : 40, summary: `changed a check's settings in ${name}` };
  if (role !== "test" || (textsOf(change).removed === "" && change.hunks.length > 0 && !change.hidesOldText))
    return undefined;
  return {
    kind,
    weight: (isFailing ? 45 : 25) - (isOwn ? 10 : 0),
    summary: `rewrote part of ${name}${isFailing ? " while a check was failing" : ""}`,
  };
}
