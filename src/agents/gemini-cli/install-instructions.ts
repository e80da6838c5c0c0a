import { dirname, join } from "node:path";
import type { Instructions, Setup } from "../../core/install.js";
import { asArray, asString } from "../../core/json.js";
import { foldersUpFrom, realLocation } from "../../io/files.js";
import { allOf, pathsIn, targetIn, untilTrusted, withGap } from "../kit/instructions.js";
import { foldersFromRoot, markedRoot } from "../kit/repository.js";
import { fileSetting, winningValue } from "../kit/setup.js";
import { isTrusted } from "./install-trust.js";
import { configRoot } from "./store.js";

const USUAL_NAME = "GEMINI.md";
const IMPORT_DEPTH = 5;

/** `context.fileName` adds names, and the usual one stays. */
export function instructions(setup: Setup): Instructions {
  const { env, settings, workspace } = setup;
  const chosen = [winningValue(settings, "context", "fileName")].flat().flatMap((name) => asString(name) ?? []);
  const names = [...new Set([...chosen, USUAL_NAME])];
  const markers = asArray(winningValue(settings, "context", "memoryBoundaryMarkers") ?? [".git"]);
  const folders = foldersFromRoot(workspace, markedRoot(workspace, markers));
  const found = allOf(
    "project",
    folders.flatMap((folder) => pathsIn(folder, names)),
  );
  const file = fileSetting(settings, "context", "fileName") ?? join(configRoot(env), "settings.json");
  return {
    files: [
      ...allOf("user", pathsIn(configRoot(env), names)),
      ...withGap(found, !isTrusted(setup) && untilTrusted("If you trust this folder, start gemini in it and say so.")),
    ],
    folders,
    names,
    target: targetIn(workspace, names, names[0]),
    howToLoad: (name) => `Set context.fileName to ${JSON.stringify([...names, name])} in ${file}.`,
    imports: {
      depth: IMPORT_DEPTH,
      gapOf(path, from) {
        const root = realLocation(markedRoot(dirname(from.path), markers));
        if (foldersUpFrom(realLocation(path)).includes(root)) return undefined;
        return {
          kind: "passed_over",
          cause: `it is imported from outside ${root}`,
          remedy: "Move it into that folder.",
        };
      },
    },
  };
}
