import type { CheckId } from "../../core/work.js";
import { redactSecrets } from "../../privacy/secrets.js";
import { stepSubject } from "../names.js";
import { pathKey } from "../paths.js";
import { INTERPRETER } from "../programs.js";
import { SCRIPT, taskOf } from "../purpose.js";
import type { Step } from "../shell/step.js";

/** How to run a check over all of its folder, in words that can be pasted. */

/** What a narrower run of these becomes. Any other program may not run without its files. */
const WHOLE_RUNS: ReadonlyMap<string, string> = new Map([
  ...["go test", "go build", "go vet"].map((name) => [name, `${name} ./...`] as const),
  ...["cargo test", "cargo check", "cargo clippy", "dotnet test", "pytest", "jest", "rspec"].map(
    (name) => [name, name] as const,
  ),
  ...["npm", "pnpm", "yarn", "bun"].map((name) => [`${name} test`, `${name} test`] as const),
  ["vitest", "vitest run"],
]);
/** With one of these, the check belongs to another folder than the shell's. */
const LEAVES_FOLDER = /^(?:-[CFw]|--(?:cwd|dir|filter|manifest-path|prefix|workspace))(?:=|$)/;
/** Besides its task, a command is named only with these words. Others may change files, never end, or instruct. */
const PLAIN_WORD =
  /^(?:run|check|\.|\.\/\.\.\.|(?:tests?|src)\/?|-[qv]|--(?:noEmit|run|test|workspace|all|release|quiet))$/;

/** `folder` is where the step ran. Undefined if no such command is sure to run. */
export function wholeRunOf(step: Step, { paths, filters }: CheckId, folder: string): string | undefined {
  const { runner, program, path, args, place, variables } = step;
  if (place || variables.size > 0 || /^[/~$]|^\w:/.test(path) || args.some((arg) => LEAVES_FOLDER.test(arg)))
    return undefined;
  // A script is more often made for one task than it is the project's check.
  if (SCRIPT.test(program) || (INTERPRETER.test(program) && taskOf(step).includes("."))) return undefined;
  const [subject, task] = [stepSubject(step), taskOf(step)];
  const isWhole = filters.length === 0 && paths.length === 1 && paths[0] === pathKey(folder);
  const isPlain = args.every((arg) => PLAIN_WORD.test(arg) || (arg === task && subject.endsWith(` ${task}`)));
  const usual = WHOLE_RUNS.get(subject)?.replace(program, () => path);
  const words = usual ?? (isWhole && isPlain ? [path, ...args].join(" ") : undefined);
  return words && redactSecrets([runner ?? [], words].flat().join(" "));
}
