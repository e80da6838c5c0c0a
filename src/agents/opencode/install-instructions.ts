import { basename, dirname, isAbsolute, join } from "node:path";
import type { InstructionFile, InstructionGap, Instructions, Setup } from "../../core/install.js";
import { asArray, asString } from "../../core/json.js";
import { foldersUpFrom } from "../../io/files.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { allOf, firstOf, hiddenBy, pathsIn, withGap } from "../kit/instructions.js";
import { foldersDownTo } from "../kit/repository.js";
import { fileSetting, isSwitchedOn, pathFrom, visibleNames } from "../kit/setup.js";
import { isVersion2 } from "./install-database.js";

/** An address, or a pattern with more than a `*` in the file's name. */
const NOT_FOLLOWED = /^https?:|[?[{]|\*[^/]{0,255}\//;
const PROJECT_OFF: InstructionGap = {
  kind: "switched_off",
  cause: "OPENCODE_DISABLE_PROJECT_CONFIG is set",
  remedy: "Unset it if the file is needed.",
};

const listedIn = ({ settings }: Setup) =>
  settings.flatMap(({ data, scope, path }) =>
    asArray(data.instructions).flatMap((entry) =>
      asString(entry) ? { name: String(entry), scope, source: path } : [],
    ),
  );

/** The files that the setting `instructions` names. A user's entry may be meant for other projects. */
function listedFiles(setup: Setup): InstructionFile[] {
  const { env, workspace } = setup;
  return listedIn(setup).flatMap(({ name, scope, source }): InstructionFile[] => {
    if (NOT_FOLLOWED.test(name)) return [];
    const paths = foldersDownTo(workspace).map((folder) => pathFrom(folder, name, env));
    const matches = [...new Set(paths)].flatMap((path) =>
      name.includes("*")
        ? pathsIn(
            dirname(path),
            visibleNames(dirname(path)).filter((one) => fitsWildcard(basename(path), one)),
          )
        : path,
    );
    const found = allOf(scope === "project" ? scope : "user", matches);
    if (found.length > 0 || name.includes("*") || !(scope === "project" || isAbsolute(name) || name.startsWith("~/")))
      return found;
    const gap: InstructionGap = {
      kind: "missing",
      cause: `${source} names it, and it does not exist`,
      remedy: "Correct the path, or remove it.",
    };
    return [{ path: paths.at(-1) ?? name, scope: "project", gap }];
  });
}

/** Version 1 takes every file of the first name that any folder has. Version 2 knows one name, and looks up to the home folder. */
export function instructions(setup: Setup, configRoot: string): Instructions {
  const { env, workspace } = setup;
  const isNew = isVersion2(setup);
  const { OPENCODE_DISABLE_CLAUDE_CODE: all, OPENCODE_DISABLE_CLAUDE_CODE_PROMPT: prompt } = env.vars;
  const borrows = !isNew && !isSwitchedOn(all) && !isSwitchedOn(prompt);
  const names = ["AGENTS.md", ...(borrows ? ["CLAUDE.md"] : []), ...(isNew ? [] : ["CONTEXT.md"])];
  const above = foldersUpFrom(workspace).reverse();
  const folders = isNew && above.includes(env.home) ? above.slice(above.indexOf(env.home)) : foldersDownTo(workspace);
  const found = allOf(
    "project",
    names.flatMap((name) => folders.map((folder) => join(folder, name))),
  );
  const first = found[0]?.path ?? "AGENTS.md";
  const listing = fileSetting(setup.settings, "instructions");
  const howToLoad = (name: string): string =>
    listing
      ? `Add "${name}" to the list "instructions" in ${listing}.`
      : `Add "instructions": ["${name}"] to opencode.json.`;
  const chosen = found.map((file) =>
    basename(file.path) === basename(first) ? file : { ...file, gap: hiddenBy(first, howToLoad(basename(file.path))) },
  );
  const uninspected = listedIn(setup).some(({ name }) => NOT_FOLLOWED.test(name));
  return {
    files: [
      ...firstOf("user", [join(configRoot, "AGENTS.md"), ...(borrows ? [join(env.home, ".claude", "CLAUDE.md")] : [])]),
      ...withGap(chosen, isSwitchedOn(env.vars.OPENCODE_DISABLE_PROJECT_CONFIG) && PROJECT_OFF),
      ...listedFiles(setup),
    ],
    folders: foldersDownTo(workspace),
    names,
    target: join(workspace, basename(first)),
    howToLoad,
    uninspected: uninspected ? 'the addresses and deep patterns under "instructions"' : undefined,
  };
}
