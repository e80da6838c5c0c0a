import { createHash } from "node:crypto";
import { agentsIn, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import type { ConfigFault, Install } from "../../core/install.js";
import { configFaults } from "../../install/faults.js";
import { type LoadedFile, loadSettings, parseSettings } from "../../install/settings.js";
import { judgeSetup } from "../../install/setup.js";
import { chosenWorkspace } from "../../install/workspace.js";
import { replaceFile } from "../../io/replace-file.js";
import { doctorCommand } from "../../sessions/read.js";
import { type Edit, type Fix, planEdit } from "./plan.js";

export interface FixOptions {
  workspace?: string;
  apply?: boolean;
  /** The `plan` of an earlier preview. Nothing is written if the files have changed since. */
  expect?: string;
}

export interface FixResult {
  applied: boolean;
  fixes: Fix[];
  /** Faults that remain, for a person to mend. */
  manual: ConfigFault[];
  /** Stands for the files as they were read. */
  plan: string;
  apply_command: string | null;
}

function survey(env: Environment, install: Install, workspace: string): { edits: Edit[]; manual: ConfigFault[] } {
  const files = loadSettings(install.settingsFiles(env, workspace));
  const planned = files.flatMap((file) => planEdit(file, install) ?? []);
  const edits = planned.filter(({ obstacle }) => !obstacle);
  const mended = files.map((file): LoadedFile => {
    const edit = edits.find((candidate) => candidate.file === file);
    if (edit) return { ...file, fault: undefined, ...parseSettings(edit.after, file) };
    return file.unreadable ? { ...file, fault: { cause: `it cannot be read: ${file.unreadable}` } } : file;
  });
  const manual = configFaults(judgeSetup(install, mended, { env, workspace }), install).map((fault) => {
    const obstacle = planned.find(({ file }) => file.path === fault.path)?.obstacle;
    return obstacle ? { ...fault, cause: `${fault.cause}. The file was left alone: ${obstacle}` } : fault;
  });
  return { edits, manual };
}

/** Mends settings files, and nothing else. Without `apply` it only shows what it would do. */
export async function fix(env: Environment, options: FixOptions = {}): Promise<FixResult> {
  const workspace = chosenWorkspace(options.workspace, env);
  const installs = await Promise.all(withInstall(agentsIn(env)).map((runtime) => runtime.install()));
  const surveys = installs.map((install) => survey(env, install, workspace));
  const edits = surveys.flatMap((one) => one.edits);
  const hash = createHash("sha256");
  for (const { file, before } of edits) hash.update(`${file.path}\0`).update(before);
  const plan = hash.digest("hex").slice(0, 12);
  if (options.expect !== undefined && options.expect !== plan)
    throw new DoctorError("the settings have changed since that preview, so nothing was written. Run fix again.");
  const scope = [...(env.runtime ? [env.runtime] : []), ...(options.workspace ? ["--workspace", workspace] : [])];
  const pending = edits.length > 0 && !options.apply;
  return {
    applied: edits.length > 0 && !pending,
    fixes: edits.map((edit) =>
      options.apply ? { ...edit.fix, backup: replaceFile(edit.file.path, edit.before, edit.after, env) } : edit.fix,
    ),
    manual: surveys.flatMap((one) => one.manual),
    plan,
    apply_command: pending ? doctorCommand(["fix", ...scope, "--apply", "--expect", plan], env) : null,
  };
}
