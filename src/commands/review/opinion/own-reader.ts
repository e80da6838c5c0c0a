import { resolve } from "node:path";
import type { Environment } from "../../../core/environment.js";
import { copiesOnPath, realProgram } from "../../../install/checks/binary.js";
import { isFile } from "../../../io/files.js";
import { digest } from "../../../util/digest.js";
import { expandHome } from "../../../util/home.js";
import { shellLine } from "../../../util/shell-quote.js";

/** A shell command of the user's, which reads the packet and prints the answer. */
export interface OwnReader {
  id: string;
  title: string;
  command: string;
}

const QUOTED_OR_WORD = /"[^"]{0,9999}"|'[^']{0,9999}'|[^\s"'|&;<>()]{1,999}/g;

const unquoted = (word: string): string => word.replace(/^["']|["']$/g, "");

/** The command runs in an empty folder, so the files that it names get their whole paths. */
function withWholePaths(command: string, { cwd }: Environment): string {
  return command.replace(QUOTED_OR_WORD, (word) => {
    const path = resolve(cwd, unquoted(word));
    return /[./]/.test(word) && isFile(path) ? shellLine([path]) : word;
  });
}

/** Undefined unless the command's program exists, so that a mistyped agent or a session's id is never run. */
export function ownReader(command: string, env: Environment): OwnReader | undefined {
  const first = command.match(QUOTED_OR_WORD)?.find((word) => !/^\w{1,99}=/.test(word));
  const program = expandHome(unquoted(first ?? ""), env.home);
  const found = /[/\\]/.test(program) ? realProgram(resolve(env.cwd, program)) : copiesOnPath([program], env)[0];
  return found ? { id: digest(command), title: "Your command", command: withWholePaths(command, env) } : undefined;
}
