import { purposeOf } from "./purpose.js";
import { stepsOf } from "./steps.js";

/** Commands that an agent may be allowed to run unasked. Whatever is not listed here may do harm. */

const CHECKS: ReadonlySet<string> = new Set(["tests", "build", "lint", "typecheck", "verifies"]);
/** A task or an option beside a check that does more than check: `mvn test deploy`, `npm run test:reset-db`. */
const DOES_MORE =
  /clean|delete|deploy|destroy|drop|fix|force|install|live|migrat|prod|prune|publish|purge|push|release|remove|reset|seed|update|upload|wipe|write|^-u$|^rm$/i;
const BRANCH = String.raw`\w[\w./-]*`;
const GIT_LINES = [
  /^git (?:status|log|show|diff|rev-parse)(?: (?!--output)\S+)*$/,
  /^git add(?: (?:-A|-u|--all|[\w.][\w./-]*))+$/,
  /^git commit(?: -a?m \S+)?$/,
  new RegExp(`^git (?:fetch|push)(?: -u)?(?: ${BRANCH}){0,2}$`),
];

export function isHarmless(command: string): boolean {
  const [step, ...others] = stepsOf(command);
  if (!step || others.length > 0 || step.writes.length > 0) return false;
  if (step.program === "git") return GIT_LINES.some((line) => line.test(command));
  // Parsing takes off `sudo`, variables and a program's folder.
  const isAllThere = command === [step.runner ?? [], step.program, step.args].flat().join(" ");
  return isAllThere && CHECKS.has(purposeOf(step)) && !command.split(" ").some((word) => DOES_MORE.test(word));
}
