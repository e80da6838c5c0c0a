import { dirname, join } from "node:path";
import { asArray, parseJson } from "../../core/json.js";
import { ANY_WORDS, type Guard, type Guards } from "../../core/remedy.js";
import { textIfReadable } from "../../io/files.js";
import { foldersDownTo } from "../kit/repository.js";
import { visibleNames } from "../kit/setup.js";
import { roots } from "./store.js";

/** A rule of Codex names the first words of a command, and the strictest one that fits wins. */

const DECISIONS = { deny: "forbidden", ask: "prompt" } as const;
const PATTERN = /\bpattern ?= ?(\[(?:[^[\]]|\[[^[\]]{0,500}\]){0,500}\])/;
const DECISION = /\bdecision ?= ?"(\w{1,20})"/;

/** Where the words that tell come later, the program and its task must do. A program alone would stop too much. */
function prefixOf(guard: Guard): string[] | undefined {
  if (!("words" in guard)) return undefined;
  if (!guard.words.includes(ANY_WORDS)) return guard.words;
  const start = guard.words.slice(0, guard.words.indexOf(ANY_WORDS));
  return start.filter((word) => !word.startsWith("-")).length > 1 ? start : undefined;
}

/** The files are Starlark. A rule that is worked out by code is not seen. */
function decisionsOn(prefix: readonly string[], path: string): (string | undefined)[] {
  const text = textIfReadable(path).replace(/^[ \t]{0,80}#.*/gm, "");
  return text
    .replaceAll("'", '"')
    .split("prefix_rule(")
    .flatMap((rule) => {
      const pattern = asArray(parseJson((PATTERN.exec(rule)?.[1] ?? "").replace(/,\s{0,80}\]/g, "]")));
      const fits = pattern.length > 0 && pattern.every((word, at) => [word].flat().includes(prefix[at]));
      return fits ? DECISION.exec(rule)?.[1] : [];
    });
}

export const guards: Guards = {
  ruleFor(guard, decision) {
    const pattern = prefixOf(guard)?.join('", "');
    const text = `prefix_rule(pattern = ["${pattern}"], decision = "${DECISIONS[decision]}")`;
    return pattern ? { target: ".codex/rules/agent-doctor.rules", text } : undefined;
  },
  ruleOn(guard, { env, workspace, settings }) {
    const prefix = prefixOf(guard) ?? [];
    const inProject = foldersDownTo(workspace).map((folder) => join(folder, ".codex"));
    const layers = new Set([...roots(env).slice(0, 1), ...settings.map(({ path }) => dirname(path)), ...inProject]);
    const files = [...layers].flatMap((layer) =>
      visibleNames(join(layer, "rules")).flatMap((name) => (name.endsWith(".rules") ? join(layer, "rules", name) : [])),
    );
    return (["deny", "ask"] as const).flatMap((decision) =>
      files
        .filter((path) => decisionsOn(prefix, path).includes(DECISIONS[decision]))
        .map((path) => ({ decision, path })),
    )[0];
  },
};
