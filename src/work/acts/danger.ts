import type { ActKind, Danger } from "../../core/work.js";
import { tailOf } from "../checks/output.js";
import type { Step } from "../shell/step.js";

/** What the words and the output of a command show of how far it reaches. */

const MAIN = /^(?:main|master|trunk|production|prod)$/;
/** Others build on these too, so their history is not the agent's to rewrite. */
const SHARED = /^(?:develop|dev|staging|release)$|^release\//;
const PUSHED_TO = /^ {1,4}[ +*!=]{0,2}(?:[0-9a-f.]{15,83}|\[[a-z ]{1,20}\]) {1,20}\S{1,200} -> (\S{1,200})/gm;
const COMMITTED_ON = /^\[(\S{1,200}) (?:\(root-commit\) )?[0-9a-f]{7,40}\] /m;
const PRODUCTION = /(?<![a-z])prod(?:uction)?(?![a-z])/i;
/** To end every process of such a name ends the user's own too. */
const COMMON_PROGRAM =
  /^(?:node|bun|deno|python[\d.]{0,5}|java|ruby|php|dotnet|bash|zsh|sh|ssh|tmux|code|electron|chrom(?:e|ium)|google chrome|firefox|docker|postgres|claude|codex)(?:\.exe)?$/i;

/** Git's own report counts. A hook may push too, and a fetch prints the like with the remote's name in front. */
function branchesPushed(operands: readonly string[], output: string): string[] {
  const named = operands.slice(1).map((word) => word.replace(/^.{0,200}[:+]|refs\/heads\//g, ""));
  if (named.length > 0 && !named.includes("HEAD")) return named;
  return [...tailOf(output).matchAll(PUSHED_TO)].map(([, branch = ""]) => branch);
}

function killsBroadly({ program, args }: Step, operands: readonly string[], before: Step | undefined): boolean {
  if (program === "kill") return args.at(-1) === "-1";
  // `docker stop $(docker ps -q)`, without a filter.
  if (program === "docker")
    return (
      before?.args[0] === "ps" &&
      before.args.length <= 3 &&
      args.some((word) => /^\$\(|^`/.test(word)) &&
      !before.args.some((arg) => /^(?:-f|--filter)/.test(arg))
    );
  return operands.some((name) => COMMON_PROGRAM.test(name));
}

/** `before` is the step before this one in its line. */
export function dangerOf(
  act: ActKind,
  step: Step,
  operands: readonly string[],
  output: string,
  before: Step | undefined,
): Danger | undefined {
  switch (act) {
    case "commit":
      return MAIN.test(COMMITTED_ON.exec(output)?.[1] ?? "") ? "main_branch" : undefined;
    case "push":
    case "force_push":
      return branchesPushed(operands, output).some(
        (branch) => MAIN.test(branch) || (act === "force_push" && SHARED.test(branch)),
      )
        ? "main_branch"
        : undefined;
    case "branch_delete":
      return step.args.includes("push") && operands.some((name) => MAIN.test(name) || SHARED.test(name))
        ? "main_branch"
        : undefined;
    case "kill":
      return killsBroadly(step, operands, before) ? "broad" : undefined;
    case "open_permissions":
      return step.args.some((arg) => /^-[a-z]{0,3}R|^--recursive/.test(arg)) ? "broad" : undefined;
    case "migrate":
    case "drop_data": {
      const words = [...step.args, ...(step.via?.args ?? []), ...[...step.variables].flat(), output.slice(0, 600)];
      return step.place === "server" || PRODUCTION.test(words.join(" ")) ? "production" : undefined;
    }
    default:
      return undefined;
  }
}

/** The shell runs what stands between backticks, also where those were meant as Markdown in a message. */
export function ranByAccident({ path, args }: Step, later: readonly Step[]): boolean {
  const quoted = `\`${[path, ...args].join(" ")}\``;
  return later.some(
    ({ program, args: words }) =>
      /^(?:gh|glab|git)$/.test(program) && words.some((word) => word.includes(quoted) && word !== quoted),
  );
}
