import { agentsIn, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import type { ConfigFault } from "../../core/install.js";
import { type Fix, planFixes } from "../../install/settings/mend/plan.js";
import { chosenWorkspace } from "../../install/workspace.js";
import { replaceFile } from "../../io/replace-file.js";
import { doctorCommand } from "../../sessions/read.js";
import { sha256 } from "../../util/digest.js";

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
  /** A digest of the files as they were read, for `--expect`. */
  plan: string;
  apply_command: string | null;
}

/** Mends settings files, and nothing else. Without `apply` it only shows what it would do. */
export async function fix(env: Environment, options: FixOptions = {}): Promise<FixResult> {
  const workspace = chosenWorkspace(options.workspace, env);
  const installs = await Promise.all(withInstall(agentsIn(env)).map((runtime) => runtime.install()));
  const plans = installs.map((install) => planFixes(env, install, workspace));
  const edits = plans.flatMap((one) => one.edits);
  const files = edits.flatMap(({ file, before }) => [Buffer.from(`${file.path}\0`), before]);
  const plan = sha256(Buffer.concat(files)).slice(0, 12);
  if (options.expect !== undefined && options.expect !== plan)
    throw new DoctorError("the settings have changed since that preview, so nothing was written. Run fix again.");
  const scope = [...(env.runtime ? [env.runtime] : []), ...(options.workspace ? ["--workspace", workspace] : [])];
  const pending = edits.length > 0 && !options.apply;
  return {
    applied: edits.length > 0 && !pending,
    fixes: edits.map((edit) =>
      options.apply ? { ...edit.fix, backup: replaceFile(edit.file.path, edit.before, edit.after, env) } : edit.fix,
    ),
    manual: plans.flatMap((one) => one.manual),
    plan,
    apply_command: pending ? doctorCommand(["fix", ...scope, "--apply", "--expect", plan], env) : null,
  };
}
