import { dirname } from "node:path";
import { pathFrom } from "../agents/kit/setup.js";
import type { Environment } from "../core/environment.js";
import { caught, FileError } from "../core/errors.js";
import type { InstructionFile, InstructionGap, Instructions } from "../core/install.js";
import { isFile, readBytes, realLocation } from "../io/files.js";
import { decodeSettings } from "./settings/load.js";

const MOST_IMPORTS = 200;
const IMPORT = /(?<=^|\s|\*)@((?:\\ |[\p{L}\p{M}\p{N}_~./+-]){1,200})/gu;
/** Anything else after an @ may be a package or a person. */
const SURELY_A_FILE = /\.(?:md|mdc|markdown|txt)$|^\.{1,2}\/.*\.\w{1,8}$/i;

export interface ReadInstructions extends InstructionFile {
  text: string;
}

/** What is commented out instructs nobody. */
export const withoutComments = (text: string): string =>
  text
    .split("<!--")
    .map((part, at) => (at > 0 && part.includes("-->") ? part.slice(part.indexOf("-->")) : part))
    .join(" ");

/** Code in fences, in backticks or behind an indent imports nothing. */
function importsIn(text: string): string[] {
  const prose = withoutComments(text)
    .split(/^[ \t>]{0,40}(?:[*+-] |\d{1,3}[.)] )?(?:```(?![^`\n]{1,500}```)|~~~)/m)
    .filter((_, at) => at % 2 === 0)
    .join("\n")
    .replace(/`[^`\n]{0,500}`|\n\r?\n {4}[^\s*+-].*/g, " ");
  return [...prose.matchAll(IMPORT)].map(([, name = ""]) => name.replaceAll("\\ ", " ").replace(/\.{1,3}$/, ""));
}

export function readInstructionFile(file: InstructionFile): ReadInstructions {
  const bytes = caught(FileError, () => readBytes(file.path));
  if (!(bytes instanceof FileError)) return { ...file, text: decodeSettings(bytes).text };
  const gap: InstructionGap = { kind: "missing", cause: bytes.reason, remedy: "Look at its type, owner and mode." };
  return { ...file, gap: file.gap ?? gap, text: "" };
}

function importGap(
  path: string,
  from: string,
  depth: number,
  root: InstructionFile,
  { imports }: Instructions,
): InstructionGap | undefined {
  if (!imports)
    return {
      kind: "passed_over",
      cause: `${from} names it with @, and this agent has no imports`,
      remedy: "Tell the agent in words to read it, or copy it in.",
    };
  if (!isFile(path))
    return {
      kind: "missing",
      cause: `${from} imports it, and it does not exist`,
      remedy: "Correct the path, or remove the import.",
    };
  return depth > imports.depth
    ? { kind: "cut", cause: `imports are followed only ${imports.depth} deep`, remedy: `Import it from ${root.path}.` }
    : imports.gapOf(path, root);
}

/** Each file that the agent considers, with its text, and after it those that it imports. A file comes once. */
export function readInstructions(plan: Instructions, env: Environment): ReadInstructions[] {
  const found = new Map<string, ReadInstructions>();
  function add(file: InstructionFile, root: InstructionFile, depth: number): void {
    const place = realLocation(file.path);
    const known = found.get(place);
    // Read a file again only if it was left out before and this path loads it.
    if (known && (!known.gap || file.gap)) return;
    const read = readInstructionFile(file);
    found.set(place, read);
    if (read.gap && !read.gap.keptBytes) return;
    for (const name of importsIn(read.text)) {
      const path = pathFrom(dirname(file.path), name, env);
      // A shared file may import one that only some people keep in their home folder, and `@/` is a bundler's alias.
      const isExpected = plan.imports && SURELY_A_FILE.test(name) && !(/^~?\//.test(name) && root.scope === "project");
      if (
        found.size >= plan.files.length + MOST_IMPORTS ||
        !(isFile(path) ? plan.imports || SURELY_A_FILE.test(name) : isExpected)
      )
        continue;
      add({ ...root, path, gap: importGap(path, file.path, depth + 1, root, plan) }, root, depth + 1);
    }
  }
  for (const file of plan.files) add(file, file, 0);
  return [...found.values()];
}
