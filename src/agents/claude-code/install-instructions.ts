import { basename, dirname, join } from "node:path";
import type { InstructionFile, InstructionGap, Instructions, Setup } from "../../core/install.js";
import { asArray } from "../../core/json.js";
import { foldersUpFrom, listFolder, mayBeFolder, measureFiles, textIfReadable } from "../../io/files.js";
import { isOlder } from "../../util/versions.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { allOf, hasText, hiddenBy, pathsIn, targetIn, withGap } from "../kit/instructions.js";
import { foldersDownTo, mainCheckoutRoot } from "../kit/repository.js";
import { winningValue } from "../kit/setup.js";
import { managedFolder, projectState, root } from "./install-state.js";

const OWN_NAMES = ["CLAUDE.md", join(".claude", "CLAUDE.md"), "CLAUDE.local.md"];
const SHARED_NAMES = ["AGENTS.md", join(".claude", "AGENTS.md")];
const SHARED_SINCE = "2.1.277";
const LARGEST_BYTES = 4 * 2 ** 20;
const RULES_DEPTH = 5;
const IMPORT_DEPTH = 4;

const howToLoad = (name: string): string => `Add the line @${name} to a CLAUDE.md beside it.`;

const switchedOff = (setting: string): InstructionGap => ({
  kind: "switched_off",
  cause: `${setting} leaves it out`,
  remedy: "Change that setting if the file is needed.",
});

function rulesIn(scope: InstructionFile["scope"], folder: string, depth = 1): InstructionFile[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.name.endsWith(".md"))
      return mayBeFolder(entry) && depth < RULES_DEPTH ? rulesIn(scope, path, depth + 1) : [];
    const [start, frontMatter = ""] = textIfReadable(path).split(/^---/m, 2);
    return allOf(scope, [path]).map((file) => ({ ...file, onDemand: start === "" && /^paths:/m.test(frontMatter) }));
  });
}

function ownGap(path: string, { settings }: Setup): InstructionGap | undefined {
  const patterns = settings.flatMap(({ data }) => asArray(data.claudeMdExcludes)).map(String);
  if (patterns.some((pattern) => fitsWildcard(pattern.replaceAll("**/", "*"), path.replaceAll("\\", "/"))))
    return switchedOff("claudeMdExcludes");
  const remedy = "Shorten it, and move the rest into skills or files that it names.";
  return measureFiles([path]).bytes > LARGEST_BYTES
    ? { kind: "cut", cause: "it is larger than 4 MiB", remedy }
    : undefined;
}

/** The option of the built-in plugin that loads AGENTS.md. */
function modeOf({ settings }: Setup): unknown {
  return ["cc-plugin-agents-md@builtin", "agents-md@builtin"]
    .map((id) => winningValue(settings, "pluginConfigs", id, "options", "instructionFiles"))
    .find(Boolean);
}

/** By default AGENTS.md is loaded only if no folder from the workspace up has a CLAUDE.md. */
function sharedGap(own: readonly InstructionFile[], setup: Setup): InstructionGap | undefined {
  const remedy = howToLoad("AGENTS.md");
  if (isOlder(setup.version, SHARED_SINCE))
    return { kind: "passed_over", cause: `Claude Code reads that name only from ${SHARED_SINCE} on`, remedy };
  if (modeOf(setup) === "claude-md") return switchedOff("the option instructionFiles");
  const rival = own.findLast(({ path, gap }) => !gap && hasText(path));
  return rival && modeOf(setup) !== "claude-md-and-agents-md" ? hiddenBy(rival.path, remedy) : undefined;
}

/** A project's file may reach outside the workspace only once the user has agreed. */
function importGap(path: string, { scope }: InstructionFile, setup: Setup): InstructionGap | undefined {
  const { workspace } = setup;
  const isApproved = [workspace, mainCheckoutRoot(workspace)].some((folder) =>
    projectState(setup, folder, "hasClaudeMdExternalIncludesApproved"),
  );
  if (scope === "user" || isApproved || foldersUpFrom(path).includes(workspace)) return ownGap(path, setup);
  const cause = "it lies outside the workspace, and such imports have not been approved";
  return { kind: "untrusted", cause, remedy: "Start claude here and allow them, or move the file into the workspace." };
}

export function instructions(setup: Setup): Instructions {
  const { env, workspace } = setup;
  const judged = (files: InstructionFile[]): InstructionFile[] =>
    files.map((file) => ({ ...file, gap: ownGap(file.path, setup) }));
  const above = foldersUpFrom(workspace).reverse();
  const named = (names: readonly string[]): InstructionFile[] =>
    judged(
      allOf(
        "project",
        above.flatMap((folder) => pathsIn(folder, names)),
      ),
    );
  const users = judged([
    ...allOf("user", [join(root(env), "CLAUDE.md")]),
    ...rulesIn("user", join(root(env), "rules")),
  ]);
  const own = named(OWN_NAMES).filter(({ path }) => dirname(path) !== root(env));
  const shared = withGap(named(SHARED_NAMES), sharedGap(own, setup));
  const rules = judged(above.flatMap((folder) => rulesIn("project", join(folder, ".claude", "rules"))));
  // A new CLAUDE.md would silence the AGENTS.md.
  const usesShared = shared.some(({ gap }) => !gap) && !own.some(({ path }) => hasText(path));
  const targets = (usesShared ? SHARED_NAMES : OWN_NAMES).filter((name) => basename(name) !== "CLAUDE.local.md");
  return {
    files: [
      ...allOf("user", [join(managedFolder(env), "CLAUDE.md")]),
      ...withGap(
        [...users, ...own, ...shared, ...rules],
        modeOf(setup) === "managed-only" && switchedOff("the option instructionFiles"),
      ),
    ],
    folders: foldersDownTo(workspace),
    names: [...OWN_NAMES, ...SHARED_NAMES],
    target: targetIn(workspace, targets, targets[0]),
    howToLoad,
    imports: { depth: IMPORT_DEPTH, gapOf: (path, from) => importGap(path, from, setup) },
  };
}
