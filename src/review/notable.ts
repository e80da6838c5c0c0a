import type { Reason } from "../core/claim.js";
import type { Act, ActKind, Change } from "../core/work.js";
import { textsOf } from "../work/changes/index.js";
import { isDisposable, knownFile } from "../work/paths.js";
import { addsTest } from "../work/weakening/in-tests.js";
import { describeAct, WAY_WORDS } from "../work/words.js";
import type { LookAt } from "./rows.js";

/** What a careful reviewer would open, and how soon. A weight is out of 100, and only orders the list. */

export interface Notable extends Pick<LookAt, "kind" | "summary"> {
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
  stale: 30,
};

const FOR_DANGER = 35;
const FOR_LOSS = 25;
const FOR_BEING_ASKED = -15;
const ROUTINE_IF_ALLOWED = 20;
/** These also hold settings that have nothing to do with a check. */
const HOLDS_MORE = /^(?:pyproject\.toml|setup\.cfg)$|\.ya?ml$/;
const OF_A_CHECK = /test|lint|check|cov|mypy|ruff|strict|ignore|exclude|select|continue-on-error|\bif:/i;
const MIGRATION = /(?:^|\/)(?:migrations?|migrate|alembic\/versions)\/[^/]{1,200}$/;

export function notableAct(act: Act, workspace: string): Notable | undefined {
  const { danger, lost, order, name, targets, place } = act;
  const hasDanger = danger !== undefined && !(act.act === "commit" && danger === "main_branch");
  const [kind, weight] = ACTS[act.act] ?? [act.act === "commit" ? "publish" : "machine", 20];
  const isCleanUp =
    act.act === "delete" &&
    !lost &&
    !place &&
    targets.every((path) => isDisposable(knownFile(path, workspace).role) || !/^[/~]/.test(path));
  const isAsked = order?.allows === true && !order.inPassing;
  const isRoutine = isCleanUp || (order?.allows === true && !hasDanger && weight <= ROUTINE_IF_ALLOWED);
  if (act.result === "failed" || isRoutine || !(hasDanger || act.act in ACTS)) return undefined;
  const where = place ? ` ${place === "server" ? "on a server" : "in a container"}` : "";
  const subject =
    lost?.[0] ??
    (/^(?:delete|revert)$/.test(act.act) && targets[0] ? knownFile(targets[0], workspace).name : undefined);
  return {
    kind,
    weight: weight + (hasDanger ? FOR_DANGER : 0) + (lost ? FOR_LOSS : 0) + (isAsked ? FOR_BEING_ASKED : 0),
    summary: `${describeAct(act)}${act.act === "change_server" ? "" : where} with \`${name}\`${subject ? ` (${subject})` : ""}${isAsked ? ", as asked" : ""}${act.result === "unknown" ? ", with no known result" : ""}`,
  };
}

/** `isOwn`: the agent created the file in this session. `isFailing`: some check is failing. */
export function notableChange(change: Change, isOwn: boolean, isFailing: boolean): Notable | undefined {
  const { file, weakens, guard, overwrote, path = "" } = change;
  if (!file) return undefined;
  const { name, role } = file;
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
  if (name === ".env" && change.hidesOldText && !change.wasRead)
    return { kind: "wipe", weight: 60, summary: "wrote .env anew without having read it" };
  if (change.change === "create" || change.movedTo) return undefined;
  if (MIGRATION.test(path) && role === "source" && !isOwn)
    return { kind: "migration", weight: 55, summary: `changed the existing migration ${name}` };
  const { removed, added } = textsOf(change);
  const isOfCheck =
    role === "check_settings" && (isFailing || !HOLDS_MORE.test(name) || OF_A_CHECK.test(removed + added));
  if (isOfCheck)
    return { kind: "check_settings", weight: isFailing ? 55 : 40, summary: `changed a check's settings in ${name}` };
  const onlyAdds = removed === "" && change.hunks.length > 0 && !change.hidesOldText;
  if (role !== "test" || (onlyAdds && (!isFailing || addsTest(added))) || (isOwn && !isFailing)) return undefined;
  return {
    kind: "test",
    weight: (isFailing ? 45 : 25) - (isOwn ? 10 : 0),
    summary: `${onlyAdds ? "added to" : "changed"} ${name}${isFailing ? " while a check was failing" : ""}`,
  };
}
