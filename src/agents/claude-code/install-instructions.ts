import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Install } from "../../core/install.js";
import { foldersUpFrom } from "../kit/repository.js";
import { visibleNames } from "../kit/setup.js";
import { roots } from "./store.js";

const existing = (folder: string, name: string): string[] =>
  [join(folder, name), join(folder, ".claude", name)].filter((path) => existsSync(path));

/** AGENTS.md is loaded only if no folder from the workspace up has a CLAUDE.md, so a new one would silence it. */
export const instructionFiles: Install["instructionFiles"] = (folder, { env, workspace }) => {
  const isUsers = (path: string): boolean => roots(env).some((root) => path === join(root, "CLAUDE.md"));
  const isAbove = (name: string): boolean =>
    foldersUpFrom(workspace).some((above) => existing(above, name).some((path) => !isUsers(path)));
  const fallsBack = isAbove("AGENTS.md") && !isAbove("CLAUDE.md") && !isAbove("CLAUDE.local.md");
  const name = fallsBack && !isUsers(join(folder, "CLAUDE.md")) ? "AGENTS.md" : "CLAUDE.md";
  const rules = join(folder, roots(env).includes(folder) ? "" : ".claude", "rules");
  return [
    ...existing(folder, name),
    join(folder, name),
    join(folder, "CLAUDE.local.md"),
    ...visibleNames(rules).map((rule) => join(rules, rule)),
  ];
};
