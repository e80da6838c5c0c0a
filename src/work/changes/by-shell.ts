import type { Hunk } from "../../core/event.js";
import { own } from "../../core/json.js";
import { fileName } from "../../util/file-name.js";
import { pathIn } from "../paths.js";
import { INTERPRETER, MANIFEST_OF_PROGRAM } from "../programs.js";
import { editsInPlace, purposeOf, taskOf, wordsAfterTask } from "../purpose.js";
import type { Step } from "../shell/step.js";
import { moved, type SpelledChange, withoutContext } from "./index.js";

/** The files that a step of a command changes, and the lines where the command spells them. */

/** A word that names one file, as no option, pattern or script does. */
const ONE_FILE = /^[^-\s][^*?{}|;\n]*$/;
const HAS_EXTENSION = /\.\w{1,12}$/;
const RECURSIVE = /^(?:-[a-z]{0,3}r[a-z]{0,3}|-recurse|--recursive|\/s)$/i;
const SUBSTITUTION = /s([/|#@,])((?:\\.|(?!\1)[^\\\n]){1,500})\1((?:\\.|(?!\1)[^\\\n]){0,500})\1/g;
const DELETION = /^\/((?:\\.|[^\\/\n]){1,500})\/(?:,.{1,200})?d$/;
const WRITES_A_FILE = /\.write_text\(|\bwriteFile(?:Sync)?\(|\bopen\([^)\n]{0,200}, ?["'][wa]b?["']\)/;
const QUOTED_PATH = /(?:Path\(|open\(|Sync\(|writeFile\(|= ?)r?["']([^"'\s]{1,300}\.\w{1,8})["']/g;
const TEXT = String.raw`("""[\s\S]{0,2000}?"""|'{3}[\s\S]{0,2000}?'{3}|"[^"\n]{0,500}"|'[^'\n]{0,500}')`;
const REPLACEMENT = new RegExp(
  String.raw`(?:\.replace\(\s{0,20}|\bold ?= ?)${TEXT}(?:,\s{0,20}|\s{1,20}new ?= ?)${TEXT}`,
  "g",
);

const unescaped = (pattern: string): string => pattern.replace(/\\(.)/g, "$1");
const operandsOf = (args: readonly string[]): string[] => args.filter((arg) => !/^(?:-|\/[a-z]$|$)/i.test(arg));
const UNKNOWN_FILES: SpelledChange = { how: "shell" };

/** What a script of `sed` or `perl` replaces and deletes. The patterns stand for the lines. */
function hunksOfScript(script: string): Hunk[] {
  const deleted = DELETION.exec(script)?.[1];
  if (deleted) return [{ removed: unescaped(deleted), added: "" }];
  return [...script.matchAll(SUBSTITUTION)].map(([, , from = "", to = ""]) => ({
    removed: unescaped(from),
    added: unescaped(to),
  }));
}

function inPlace({ args }: Step): SpelledChange[] {
  const operands = operandsOf(args);
  const given = args.filter((_, at) => /^(?:-\w*e|--expression)$/.test(args[at - 1] ?? ""));
  const scripts = given.length > 0 ? given : operands.filter((arg) => !/^\.\w+$/.test(arg)).slice(0, 1);
  const hunks = scripts.flatMap(hunksOfScript);
  const files = operands.slice(operands.indexOf(scripts.at(-1) ?? "") + 1);
  return (files.length > 0 ? files : [undefined]).map((path) => ({ how: "shell", path, change: "modify", hunks }));
}

const removal = (paths: string[]): SpelledChange[] => paths.map((path) => ({ how: "shell", path, change: "delete" }));

function transfer(operands: string[], moves: boolean): SpelledChange[] {
  const [target = "", sources] = [operands.at(-1), operands.slice(0, -1)];
  return sources.flatMap((source) => {
    const intoFolder = sources.length > 1 || (HAS_EXTENSION.test(source) && !HAS_EXTENSION.test(target));
    const path = intoFolder ? `${target}/${fileName(source)}` : target;
    return moves ? moved({ how: "shell", path, whole: true, movedFrom: source }) : { how: "shell", path, whole: true };
  });
}

const firstFile = (operands: string[]): SpelledChange[] => [{ how: "shell", path: operands[0] }];
const emptying = (operands: string[]): SpelledChange[] => [{ how: "shell", path: operands.at(-1), whole: true }];
const moving = (operands: string[]): SpelledChange[] => transfer(operands, true);
const copying = (operands: string[]): SpelledChange[] => transfer(operands, false);
const everyFile = (paths: string[]): SpelledChange[] => paths.map((path) => ({ how: "shell", path }));

/** By program, what its operands mean. `git rm` and `git mv` count as `rm` and `mv`. */
const FILE_PROGRAMS: Readonly<Record<string, (operands: string[]) => SpelledChange[]>> = {
  rm: removal,
  unlink: removal,
  del: removal,
  "remove-item": removal,
  mv: moving,
  move: moving,
  "move-item": moving,
  cp: copying,
  copy: copying,
  "copy-item": copying,
  touch: everyFile,
  truncate: emptying,
  "set-content": firstFile,
  "add-content": firstFile,
  "out-file": firstFile,
};

/** The text that a step prints, where the line spells it. */
function printedBy(step: Step | undefined): string | undefined {
  if (step?.program === "echo" || step?.program === "printf") return operandsOf(step.args).join(" ");
  return step?.program === "cat" || step?.program === "tee" ? step.input : undefined;
}

function written(paths: readonly string[], appends: boolean, text: string | undefined): SpelledChange[] {
  const hunks = text === undefined ? [] : [{ removed: "", added: text }];
  return paths.map((path) => ({ how: "shell", path, hunks, whole: !appends }));
}

/** The code that an interpreter is given in line. */
function inlineCode({ program, args, input }: Step): string | undefined {
  if (!INTERPRETER.test(program)) return undefined;
  return /^-[ce]$/.test(args[0] ?? "") ? args[1] : args.length === 0 || args[0] === "-" ? (input ?? "") : undefined;
}

/** Code that an interpreter is given in line, and that only writes files or filters what is piped in. */
export function isHelperScript(step: Step): boolean {
  const code = inlineCode(step) ?? "";
  return code.includes("stdin") || WRITES_A_FILE.test(code);
}

/** The lines are known where the code replaces one plain text with another, in one file. */
function changedByCode(code: string): SpelledChange[] {
  const paths = [...new Set([...code.matchAll(QUOTED_PATH)].map(([, path = ""]) => path))];
  const textOf = (quoted: string): string => quoted.replace(/^("""|'''|.)|("""|'''|.)$/g, "").replaceAll("\\n", "\n");
  const hunks = [...code.matchAll(REPLACEMENT)].map(([, old = "", fresh = ""]) =>
    withoutContext({ removed: textOf(old), added: textOf(fresh) }),
  );
  return paths.length === 1 && hunks.length > 0
    ? [{ how: "shell", path: paths[0], change: "modify", hunks }]
    : everyFile(paths);
}

function changedByProgram(step: Step, piped: Step | undefined): SpelledChange[] {
  const { program, args } = step;
  const purpose = purposeOf(step);
  if (purpose === "formats") return [UNKNOWN_FILES];
  if (purpose === "adds_package") return [{ how: "shell", path: MANIFEST_OF_PROGRAM.get(program), change: "modify" }];
  if (purpose === "unknown") {
    const code = inlineCode(step) ?? "";
    return WRITES_A_FILE.test(code) ? changedByCode(code) : [];
  }
  if (purpose !== "changes_files") return [];
  if (editsInPlace(step)) return inPlace(step);
  if (program === "tee") return written(operandsOf(args), args.includes("-a"), printedBy(step) ?? printedBy(piped));
  const [name, words] = program === "git" ? [taskOf(step), wordsAfterTask(step)] : [program.toLowerCase(), args];
  if (words.includes("--cached")) return [];
  const operands = operandsOf(words);
  // The log does not say which files a folder held.
  const takesFolders = words.some((word) => RECURSIVE.test(word));
  if (takesFolders && !operands.every((word) => HAS_EXTENSION.test(word))) return [UNKNOWN_FILES];
  const named = operands.filter((word) => HAS_EXTENSION.test(word) && /^(?:checkout|restore)$/.test(name));
  return own(FILE_PROGRAMS, name)?.(operands) ?? (named.length > 0 ? everyFile(named) : [UNKNOWN_FILES]);
}

/** `piped` is the step whose output this one reads, and `start` the folder in which the line started. */
export function changesOfStep(step: Step, piped: Step | undefined, start: string): SpelledChange[] {
  if (step.place) return [];
  const changes = [...written(step.writes, step.appends, printedBy(step)), ...changedByProgram(step, piped)];
  const wholeOf = (word: string | undefined): string | undefined => {
    const path = word && ONE_FILE.test(word.replace(/\$\{\w+\}/g, "")) ? pathIn(step, word, start) : undefined;
    // An unknown variable in a file's own name may stand for several files.
    return path && !fileName(path).includes("$") ? path : undefined;
  };
  return changes.map(({ how, change, path, hunks, whole, movedFrom, movedTo }) => {
    return { how, change, path: wholeOf(path), hunks, whole, movedFrom: wholeOf(movedFrom), movedTo: wholeOf(movedTo) };
  });
}
