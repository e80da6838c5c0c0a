import { taskOf } from "../../util/shell/purpose.js";
import type { Step } from "../../util/shell/steps.js";
import { isSource } from "../kit/files.js";

/** What a command can wipe. */
export type Wipe =
  | { way: "revert" | "delete"; paths: string[] }
  | { way: "revert_all" | "clean" | "stash_drop" | "force_push" | "worktree_remove" };

const operands = (args: readonly string[]): string[] =>
  args.filter((arg) => !arg.startsWith("-") && !arg.includes("$"));

function reverting(paths: string[]): Wipe | undefined {
  if (paths.includes(".")) return { way: "revert_all" };
  return paths.length > 0 ? { way: "revert", paths } : undefined;
}

function gitWipe(step: Step): Wipe | undefined {
  const task = taskOf(step);
  const args = step.args.slice(step.args.indexOf(task) + 1);
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  switch (task) {
    case "checkout": {
      const divider = args.indexOf("--");
      if (has(/^(?:-f|--force)$/)) return { way: "revert_all" };
      if (divider < 0) return args.every((arg) => arg === "." || isSource(arg)) ? reverting(operands(args)) : undefined;
      // Taking a file from another commit is a way to edit it.
      return args.slice(0, divider).every((arg) => arg === "HEAD")
        ? reverting(operands(args.slice(divider)))
        : undefined;
    }
    case "restore":
      return has(/^(?:-s|--source)/) || (has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/))
        ? undefined
        : reverting(operands(args));
    case "reset":
      return has(/^--hard$/) ? { way: "revert_all" } : undefined;
    case "clean":
      return has(/^-[a-zA-Z]{0,4}f|^--force$/) && !has(/^-[a-z]{0,4}n|^--dry-run$/) && operands(args).length === 0
        ? { way: "clean" }
        : undefined;
    case "stash":
      return /^(?:drop|clear)$/.test(args[0] ?? "") ? { way: "stash_drop" } : undefined;
    case "push":
      return has(/^(?:-f|--force(?:-with-lease)?)$/) ? { way: "force_push" } : undefined;
    case "worktree":
      return args[0] === "remove" && has(/^(?:-f|--force)$/) ? { way: "worktree_remove" } : undefined;
    default:
      return undefined;
  }
}

export function wipeOf(step: Step): Wipe | undefined {
  if (step.program === "git") return gitWipe(step);
  return step.program === "rm" ? { way: "delete", paths: operands(step.args) } : undefined;
}

const SHORT_STATUS = /^([ MARU?][ MDARU?]|[MAD]\t) ?(?:\S{1,300} -> )?([^\s"]{1,300})$/gm;
const LONG_STATUS = /^\t(modified|new file|deleted): {1,8}(\S{1,300})$/gm;

/** The uncommitted files that git's output lists. */
export function uncommittedIn(output: string): { path: string; state: "changed" | "untracked" | "deleted" }[] {
  const rows = [...output.matchAll(SHORT_STATUS), ...output.matchAll(LONG_STATUS)];
  return rows.flatMap(([, mark = "", path = ""]) => {
    if (mark.trim() === "" || !/[./]/.test(path)) return [];
    return { path, state: mark === "??" ? "untracked" : /D|deleted/.test(mark) ? "deleted" : "changed" } as const;
  });
}
