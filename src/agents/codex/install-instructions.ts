import { join } from "node:path";
import type { InstructionGap, Instructions, Setup } from "../../core/install.js";
import { asArray, asNumber } from "../../core/json.js";
import { firstOf, hasText, pathsIn, targetIn, untilTrusted, withGap, withinBudget } from "../kit/instructions.js";
import { foldersFromRoot, markedRoot } from "../kit/repository.js";
import { fileSetting, winningValue } from "../kit/setup.js";
import { roots } from "./store.js";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const FALLBACKS = "project_doc_fallback_filenames";
const DEFAULT_BUDGET = 32_768;
const NO_BUDGET: InstructionGap = {
  kind: "switched_off",
  cause: "project_doc_max_bytes is 0",
  remedy: "Remove that setting if the file is needed.",
};

/** Codex takes one file of each folder. An empty override hides a project's AGENTS.md, but not the user's. */
export function instructions({ env, settings, workspace }: Setup, isDistrusted: boolean): Instructions {
  const config = join(roots(env)[0] ?? "", "config.toml");
  const names = [...NAMES, ...asArray(winningValue(settings, FALLBACKS)).map(String)];
  const markers = asArray(winningValue(settings, "project_root_markers") ?? [".git"]);
  const folders = foldersFromRoot(workspace, markedRoot(workspace, markers));
  const bytes = asNumber(winningValue(settings, "project_doc_max_bytes")) ?? DEFAULT_BUDGET;
  const found = folders.flatMap((folder) => firstOf("project", pathsIn(folder, names)));
  const gap = isDistrusted
    ? untilTrusted('If you trust it, set its trust_level to "trusted" in config.toml.')
    : bytes === 0 && NO_BUDGET;
  function remedy(needed: number): string {
    const [enough, file] = [2 ** Math.ceil(Math.log2(needed + 1)), fileSetting(settings, "project_doc_max_bytes")];
    return file
      ? `Raise project_doc_max_bytes to ${enough} in ${file}, or shorten the files.`
      : `Put project_doc_max_bytes = ${enough} at the top of ${config}, or shorten the files.`;
  }
  function howToLoad(name: string, own: string | undefined): string | undefined {
    if (own) return undefined; // A fallback counts only in a folder without one of the usual names.
    const file = fileSetting(settings, FALLBACKS);
    const fallback = file
      ? `add "${name}" to ${FALLBACKS} in ${file}`
      : `put ${FALLBACKS} = ["${name}"] at the top of ${config}`;
    return `Link AGENTS.md to it, or ${fallback}.`;
  }
  return {
    files: [
      ...firstOf("user", pathsIn(roots(env)[0] ?? "", NAMES).filter(hasText)),
      ...withinBudget(withGap(found, gap), { bytes, name: "project_doc_max_bytes", remedy }),
    ],
    folders,
    names,
    target: targetIn(workspace, names),
    howToLoad,
  };
}
