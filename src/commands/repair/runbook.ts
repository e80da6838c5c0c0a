import { join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { type RunbookTest, type Targets, testRunbook } from "../../diagnosis/runbook-test.js";
import { readBytes, readText } from "../../io/files.js";
import { replaceFile } from "../../io/replace-file.js";
import { writeAtomically } from "../../io/write.js";
import type { RunbookFolder } from "../../runbooks/library.js";
import { findRunbookFile, type RunbookFile, runbookFiles, runbookFolders } from "../../runbooks/library.js";
import { parseRunbook } from "../../runbooks/parse.js";
import { requireRunbookName } from "../../runbooks/scaffold.js";
import { unifiedDiff } from "./patch.js";

export interface RunbookRepairOptions {
  file: string;
  targets: Targets;
  write: boolean;
}

export interface RunbookRepair {
  /** The tier of the skill's repair-guardrails.md: 2 is `repair add`, and 3 is `repair change`. */
  tier: 2 | 3;
  runbook: string;
  accepted: boolean;
  refusals: string[];
  test: RunbookTest | null;
  diff: string | null;
  /** Where the runbook is, or would be, written. */
  path: string;
  written: boolean;
  backup: string | null;
}

interface DraftRunbook extends RunbookFile {
  text: string;
  /** Why the draft is refused. Warnings count too, since nobody would see them later. */
  faults: string[];
  /** A check of the draft has `explains`, which hides the findings of other checks. */
  explains: boolean;
  /** The loaded runbook of the same name. */
  existing?: RunbookFile;
}

function readDraft(env: Environment, file: string): DraftRunbook {
  const found = findRunbookFile(resolve(env.cwd, file), env);
  const text = readText(found.path);
  const { runbook, errors } = parseRunbook(found.name, text);
  const faults = [...errors, ...runbook.warnings].map(({ line, message }) => `${found.path}:${line}: ${message}`);
  const existing = runbookFiles(env).find(({ name }) => name.toLowerCase() === found.name.toLowerCase());
  return { ...found, text, faults, existing, explains: runbook.checks.some((check) => check.explains.length > 0) };
}

async function judgeDraft(
  env: Environment,
  draft: DraftRunbook,
  refusals: string[],
  targets: Targets | undefined,
): Promise<Pick<RunbookRepair, "runbook" | "accepted" | "refusals" | "test">> {
  const test = targets && refusals.length === 0 ? await testRunbook(env, draft.path, targets) : null;
  const all = [...refusals, ...(test?.failures ?? [])];
  return { runbook: draft.name, accepted: all.length === 0, refusals: all, test };
}

function refusalsOfAddition({ name, existing, faults, explains }: DraftRunbook, hasTargets: boolean): string[] {
  if (existing) return [`${name} exists already (${existing.path}), so this is a change: use \`repair change\``];
  const untested = "its `explains` hides other findings, so it must pass a --healthy and a --broken session";
  return explains && !hasTargets ? [...faults, untested] : faults;
}

/** A runbook with a new name replaces nothing, so it need only be well formed. */
export async function addRunbook(
  env: Environment,
  { file, to = "user", targets, write }: RunbookRepairOptions & { to?: RunbookFolder },
): Promise<RunbookRepair> {
  const draft = readDraft(env, file);
  requireRunbookName(draft.name);
  const hasTargets = targets.healthy.length + targets.broken.length > 0;
  const decision = await judgeDraft(
    env,
    draft,
    refusalsOfAddition(draft, hasTargets),
    hasTargets ? targets : undefined,
  );
  const path = join(runbookFolders(env)[to], `${draft.name}.md`);
  const written = decision.accepted && write;
  if (written) writeAtomically(path, draft.text);
  return { tier: 2, ...decision, diff: null, path, written, backup: null };
}

function refusalsOfChange(
  { name, text, faults }: DraftRunbook,
  before: string | undefined,
  targets: Targets,
): string[] {
  if (before === undefined) return [`there is no runbook ${name} to change: use \`repair add\` for a new one`];
  if (before === text) return [`it does not differ from the loaded ${name}; edit a copy, outside the runbook folders`];
  const lacksTarget = targets.healthy.length === 0 || targets.broken.length === 0;
  return [...faults, ...(lacksTarget ? ["a change must pass both a --healthy and a --broken session"] : [])];
}

/** A change alters what is reported from now on, so it needs both targets, and is written only on request. */
export async function changeRunbook(env: Environment, options: RunbookRepairOptions): Promise<RunbookRepair> {
  const draft = readDraft(env, options.file);
  const { existing } = draft;
  const before = existing && readText(existing.path);
  const decision = await judgeDraft(env, draft, refusalsOfChange(draft, before, options.targets), options.targets);
  const fileName = `${existing?.name ?? draft.name}.md`;
  const own = existing?.source === "bundled" ? undefined : existing;
  const path = own?.path ?? join(runbookFolders(env).user, fileName);
  const written = decision.accepted && options.write;
  const backup = written && own ? replaceFile(path, readBytes(path), draft.text, env) : null;
  if (written && !own) writeAtomically(path, draft.text);
  const diff = before === undefined || before === draft.text ? null : unifiedDiff(fileName, before, draft.text);
  return { tier: 3, ...decision, diff, path, written, backup };
}
