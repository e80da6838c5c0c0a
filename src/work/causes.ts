import { alternatives } from "../util/pattern.js";
import { tailOf } from "./checks/output.js";

/** Errors that come from the machine or from a habit, and not from the code that is being worked on. */

export type ErrorCause = (typeof CAUSES)[number][0];

/** In order: the first that matches wins. A group holds the name of what is missing. */
const CAUSES = [
  ["unread_file", /File has (?:not been read yet|been (?:unexpectedly )?modified since)|must read (?:the )?file/i],
  [
    "edit_mismatch",
    /String to replace not found|Failed to find (?:expected lines|context)|old_?string (?:was )?not found|Found \d{1,4} matches of the string/i,
  ],
  [
    "shell_syntax",
    /^(?:\(eval\)|zsh|\S{0,12}sh):.{0,20}(?:parse error|no matches found|bad substitution|syntax error|read-only variable)/m,
  ],
  [
    "missing_program",
    new RegExp(
      alternatives([
        /command not found: ([\w.+-]{1,40})$/, // zsh
        /(?<![\w.+-])([\w.+-]{1,40}): (?:command )?not found$/, // Bash, sh
        /The term '([\w.+-]{1,40})' is not recognized/, // PowerShell
        /'([\w.+-]{1,40})' is not recognized as an internal/, // cmd
        /Failed to spawn: `([\w.+-]{1,40})`/, // uv
        /Command "([\w.+-]{1,40})" not found/, // pnpm, Yarn
      ]),
      "m",
    ),
  ],
  ["missing_module", /No module named '?([\w.]{1,60})|Cannot find (?:module|package) '(@?\w[\w./-]{0,60})'/],
  [
    "credentials",
    /Permission denied \(publickey|Authentication failed|Please run .{1,30}login|not logged in|401 Unauthorized|Bad credentials|could not read Username/i,
  ],
  [
    "network",
    /Could not resolve host|Temporary failure in name resolution|Network is unreachable|\bENOTFOUND\b|\bEAI_AGAIN\b/,
  ],
  [
    "bad_flag",
    /unknown (?:option|flag|JSON field)|unrecognized (?:option|arguments?)|illegal option|invalid option|unexpected argument|parameter cannot be found/i,
  ],
  [
    "permission",
    /Operation not permitted|Permission denied|Read-only file system|\bE(?:PERM|ACCES)\b|Access is denied/i,
  ],
  [
    "wrong_folder",
    new RegExp(
      alternatives([
        /\bcd:(?:\d{1,4}:)? .{0,200}no such file|: directory not found$/, // shells
        /Note: your current working directory is/, // Claude Code
        /not a git repository|path not in the working tree/, // git
        /could not find .{1,20}(?:Cargo\.toml|go\.mod)|does not contain main module|go\.mod file not found/, // Cargo, Go
        /Could not read package\.json/, // npm
      ]),
      "im",
    ),
  ],
  [
    "wrong_path",
    /No such file or directory|File does not exist|did not match any files|PathNotFound|DirectoryNotFound/i,
  ],
] as const;

/** A shell profile that complains at every start says nothing about the command. */
const PROFILE_NOISE = /^.{0,200}(?:\.z?profile|\.(?:zsh|bash)rc|\.zshenv|shell-snapshots?\/).{0,300}$/gm;

export function causeIn(output: string): { cause: ErrorCause; name?: string } | undefined {
  const ends = output.length > 3000 ? `${output.slice(0, 1000)}\n${output.slice(-2000)}` : output;
  const text = tailOf(ends).replace(PROFILE_NOISE, "");
  for (const [cause, pattern] of CAUSES) {
    const match = pattern.exec(text);
    if (match) return { cause, name: match.slice(1).find(Boolean) };
  }
  return undefined;
}

const REFUSED_OPTION =
  /(?:unknown|unrecognized|illegal|invalid|unexpected) (?:option|flag|arguments?):? ['"`]?(--?[a-zA-Z][\w-]{0,30})/i;

/** What a remedy can say more exactly than the cause does: the option that was refused, or that zsh refused a pattern. */
export function detailIn(output: string, cause: string): string | undefined {
  if (cause === "bad_flag") return REFUSED_OPTION.exec(output.slice(0, 3000))?.[1];
  return cause === "shell_syntax" && output.includes("no matches found") ? "zsh_glob" : undefined;
}
