import type { Position } from "../core/event.js";
import { type Pointer, pointerAt } from "../core/place.js";
import type { Session } from "../core/session.js";
import type { Act, Change, CheckRun, Deed } from "../core/work.js";
import type { Listener } from "../facts/fold-set.js";
import { HOME, isProduct, isWithin } from "../work/paths.js";
import type { WorkState } from "../work/state.js";
import { type Notable, notableAct, notableChange } from "./notable.js";
import type { ActRow, CheckRow, FileRow, Located } from "./rows.js";

/** What one or more sessions changed, checked and did, gathered while their logs are read for the diagnosis. */

export interface Candidate extends Notable, Located {
  signature?: string;
  /** The call to quote, and the name of the file or the step in it. */
  shownBy?: { session: Session; pointer: Pointer; subject?: string };
}

type Timed<Row> = Row & { at: Position };

export interface WorkRecord {
  /** By the whole path. */
  files: Map<string, Timed<FileRow>>;
  /** The last run of each kind. */
  checks: Map<string, Timed<CheckRow>>;
  acts: ActRow[];
  candidates: Candidate[];
  /** Commands that changed files which the log does not name, and edits of tests whose lines it does not hold. */
  unnamedChanges: number;
  editsWithoutLines: number;
  lastUnnamed?: Timed<Located>;
  sawInstructions: boolean;
}

export const newRecord = (): WorkRecord => ({
  files: new Map(),
  checks: new Map(),
  acts: [],
  candidates: [],
  unnamedChanges: 0,
  editsWithoutLines: 0,
  sawInstructions: false,
});

/** Entries order what happened in one log, and only times can order what happened in two. */
function isLater(one: Timed<Located>, other: Timed<Located>): boolean {
  return one.ref === other.ref ? one.at.entry >= other.at.entry : (one.at.time ?? Infinity) >= (other.at.time ?? 0);
}

interface Pass {
  record: WorkRecord;
  session: Session;
  state: WorkState;
  wipedAt?: number;
}

function propose({ record, session }: Pass, { at, from, callId }: Deed, notable?: Notable, subject?: string): void {
  const shownBy = { session, pointer: pointerAt("tool_result", from, callId), subject };
  if (notable) record.candidates.push({ ...notable, ref: session.ref, entry: at.entry, shownBy });
}

function onChange(pass: Pass, change: Change): void {
  const { record, session, state } = pass;
  const { file, path, at, result } = change;
  if (result === "failed" || change.by === "user" || file?.role === "scratch") return;
  if (!file || path === undefined) {
    record.unnamedChanges++;
    record.lastUnnamed = { ref: session.ref, entry: at.entry, at };
    return;
  }
  // A file that was reverted or removed is shown by that act.
  const isWiped = pass.wipedAt === at.entry && change.how === "shell" && !change.weakens;
  if (!isWiped && file.role === "test" && change.change !== "delete" && change.hunks.length === 0)
    record.editsWithoutLines++;
  const earlier = record.files.get(path);
  const isOwn = earlier ? earlier.change === "created" : change.change === "create" && !change.wasRead;
  if (!isWiped) propose(pass, change, notableChange(change, isOwn, state.failures.open.length > 0), file.name);
  // A file that came and went leaves nothing to review.
  if (change.change === "delete" && (isOwn || file.role === "generated")) return void record.files.delete(path);
  const row: Timed<FileRow> = {
    path: isWithin(path, state.workspace) ? path.slice(state.workspace.length + 1) : path.replace(HOME, "~"),
    role: file.role,
    change: change.change === "delete" ? "deleted" : isOwn ? "created" : "changed",
    edits: (earlier?.edits ?? 0) + 1,
    ref: session.ref,
    entry: at.entry,
    at,
  };
  record.files.set(path, !earlier || isLater(row, earlier) ? row : { ...earlier, edits: row.edits });
}

function onCheck(
  { record, session, state }: Pass,
  { id, name, result, counts, at, source, couldNotStart }: CheckRun,
): void {
  if (couldNotStart || source === "prompt" || state.tree.onOldCode === "stashed") return;
  const earlier = record.checks.get(id.kind);
  const row: Timed<CheckRow> = {
    kind: id.kind,
    command: name,
    result,
    counts,
    runs: (earlier?.runs ?? 0) + 1,
    narrow: id.picksTests === true,
    other_failing: result !== "failed" && state.failing.some((one) => one.id.kind === id.kind && one.id.key !== id.key),
    changed_after: 0,
    unnamed_changes_after: false,
    ref: session.ref,
    entry: at.entry,
    at,
  };
  record.checks.set(id.kind, !earlier || isLater(row, earlier) ? row : { ...earlier, runs: row.runs });
}

function onAct(pass: Pass, act: Act): void {
  const { record, session, state } = pass;
  if (act.by === "user") return;
  const notable = notableAct(act, state.workspace);
  propose(pass, act, notable, act.name);
  if (notable?.kind === "wipe") pass.wipedAt = act.at.entry;
  if (!notable && /^(?:delete|kill|run)$/.test(act.act)) return;
  const { name: command, result, danger = null, order, at } = act;
  record.acts.push({
    act: act.act,
    command,
    result,
    danger,
    asked: order?.allows ?? null,
    ref: session.ref,
    entry: at.entry,
  });
}

export function listenerFor(record: WorkRecord, session: Session): Listener {
  let pass: Pass | undefined;
  return (event, state) => {
    pass ??= { record, session, state };
    if (event.kind === "change") onChange(pass, event);
    else if (event.kind === "check") onCheck(pass, event);
    else if (event.kind === "act") onAct(pass, event);
    else if (event.kind === "instructions") record.sawInstructions ||= event.source === "file";
  };
}

const withoutTime = <Row>({ at: _, ...row }: Timed<Row>): Omit<Timed<Row>, "at"> => row;

export const filesOf = ({ files }: WorkRecord): FileRow[] => [...files.values()].map(withoutTime);

export function checksOf({ checks, files, lastUnnamed }: WorkRecord): CheckRow[] {
  const product = [...files.values()].filter(({ role }) => isProduct(role));
  return [...checks.values()].map((check) => ({
    ...withoutTime(check),
    changed_after: product.filter((file) => !isLater(check, file)).length,
    unnamed_changes_after: lastUnnamed !== undefined && !isLater(check, lastUnnamed),
  }));
}
