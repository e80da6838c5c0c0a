import type { InstructionGap, Instructions, Setup } from "../../core/install.js";
import { asArray, asNumber } from "../../core/json.js";
import { firstOf, hasText, pathsIn, targetIn, untilTrusted, withGap, withinBudget } from "../kit/instructions.js";
import { foldersFromRoot, markedRoot } from "../kit/repository.js";
import { winningValue } from "../kit/setup.js";
import { roots } from "./store.js";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_BUDGET = 32_768;
const NO_BUDGET: InstructionGap = {
  kind: "switched_off",
  cause: "project_doc_max_bytes is 0",
  remedy: "Remove that setting if the file is needed.",
};

/** Codex takes one file of each folder. An empty override hides a project's AGENTS.md, but not the user's. */
export function instructions({ env, settings, workspace }: Setup, isDistrusted: boolean): Instructions {
  const names = [...NAMES, ...asArray(winningValue(settings, "project_doc_fallback_filenames")).map(String)];
  const markers = asArray(winningValue(settings, "project_root_markers") ?? [".git"]);
  const folders = foldersFromRoot(workspace, markedRoot(workspace, markers));
  const bytes = asNumber(winningValue(settings, "project_doc_max_bytes")) ?? DEFAULT_BUDGET;
  const found = folders.flatMap((folder) => firstOf("project", pathsIn(folder, names)));
  const gap = isDistrusted
    ? untilTrusted('If you trust it, set its trust_level to "trusted" in config.toml.')
    : bytes === 0 && NO_BUDGET;
  const remedy = (needed: number): string =>
    `Put project_doc_max_bytes = ${2 ** Math.ceil(Math.log2(needed + 1))} at the top of config.toml, or shorten the files.`;
  return {
    files: [
      ...firstOf("user", pathsIn(roots(env)[0] ?? "", NAMES).filter(hasText)),
      ...withinBudget(withGap(found, gap), { bytes, name: "project_doc_max_bytes", remedy }),
    ],
    folders,
    names,
    target: targetIn(workspace, names),
    howToLoad: (name) =>
      `Link AGENTS.md to it, or put project_doc_fallback_filenames = ["${name}"] at the top of config.toml.`,
  };
}
