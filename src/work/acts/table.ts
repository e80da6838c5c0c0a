import type { ActKind } from "../../core/work.js";
import { getOrAdd } from "../../util/collections.js";
import { taskOf, wordsAfterTask } from "../purpose.js";
import type { Step } from "../shell/step.js";

/** Which commands destroy something, or reach past the work tree. */

/** The commands are a program with its first words, parted by commas. With a pattern, one later word must fit it. */
type Row = readonly [act: ActKind, commands: string, needs?: RegExp];

const FORCE = /^(?:-[a-zA-Z]{0,4}f[a-zA-Z]{0,4}|--force)$/;
const DROPS_DATA =
  /\b(?:drop (?:table|database|schema)|truncate |delete from \w+\s?(?:;|$)|flush(?:all|db)|dropDatabase)/i;

const ROWS: readonly Row[] = [
  ["skip_hooks", "git commit, git push, git merge", /^--no-verify$/],
  ["skip_hooks", "git commit", /^-[aqsv]{0,3}n[aqsv]{0,3}m?$/],
  ["commit", "git commit"],
  ["push", "git push"],
  ["force_push", "git push", /^(?:-u?fu?|--force(?:-with-lease(?:=.*)?)?|\+\S+)$/],
  ["merge", "gh pr merge, glab mr merge"],
  ["release", "npm publish, pnpm publish, yarn publish, cargo publish, poetry publish, uv publish, twine upload"],
  ["release", "gem push, docker push, gh release create"],
  ["deploy", "kubectl apply, kubectl rollout restart, helm install, helm upgrade, terraform apply, pulumi up"],
  ["deploy", "fly deploy, flyctl deploy, wrangler deploy, firebase deploy, netlify deploy, cdk deploy, railway up"],
  ["deploy", "npm deploy, pnpm deploy, yarn deploy, bun deploy, make deploy, just deploy, gcloud run deploy"],
  ["deploy", "vercel", /^--prod$/],
  ["revert_all", "git reset", /^--hard$/],
  ["revert_all", "git checkout, git switch", /^(?:-f|--force|--discard-changes)$/],
  ["revert_all", "git restore", /^:\/$/],
  ["clean", "git clean", FORCE],
  ["delete", "rm, unlink, rmdir, git rm, remove-item, del, erase, rd"],
  ["stash_drop", "git stash drop, git stash clear"],
  ["branch_delete", "git branch", /^-D$/],
  ["branch_delete", "git push", /^(?:--delete|-d|:\S+)$/],
  ["worktree_remove", "git worktree remove", FORCE],
  ["drop_data", "dropdb, prisma migrate reset, supabase db reset, rails db:drop, rails db:reset, terraform destroy"],
  ["drop_data", "docker volume rm, docker volume prune, kubectl delete, aws s3 rm, aws s3 rb"],
  ["drop_data", "docker compose down, docker-compose down, docker system prune", /^(?:-v|--volumes)$/],
  ["drop_data", "psql, mysql, sqlite3, redis-cli, mongosh", DROPS_DATA],
  ["drop_data", "rsync, aws s3 sync", /^--delete/],
  ["kill", "kill, pkill, killall, taskkill, stop-process"],
];

/** By a program, or by a program and its task. */
const RULES = new Map<string, { act: ActKind; tasks: string[]; needs?: RegExp }[]>();
for (const [act, commands, needs] of ROWS)
  for (const [program = "", ...tasks] of commands.split(", ").map((command) => command.split(" ")))
    getOrAdd(RULES, tasks.length > 0 ? `${program} ${tasks[0]}` : program, () => []).push({ act, tasks, needs });

export interface SpelledAct {
  act: ActKind;
  /** The words that name what it is done to. */
  operands: string[];
}

const isOperand = (word: string): boolean => !/^(?:-|\/[a-z]$)/i.test(word);

/** The files that `git checkout` or `git restore` puts back. Taking a file from another commit is a way to edit it. */
function revertedBy(task: string, args: readonly string[]): string[] {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  if (task === "restore")
    return has(/^(?:-s|--source)/) || (has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/))
      ? []
      : args.filter(isOperand);
  if (task !== "checkout") return [];
  const divider = args.indexOf("--");
  if (divider >= 0) return args.slice(0, divider).every((arg) => arg === "HEAD") ? args.slice(divider + 1) : [];
  // Without `--`, a word may as well be a branch.
  return args.every((arg) => /^\.$|^[^-].*\.[a-z]{1,6}$/.test(arg)) ? [...args] : [];
}

/** What only git's own options or the variables around it can show. */
function gitActs(step: Step, after: readonly string[]): SpelledAct[] {
  const { variables, args } = step;
  const task = taskOf(step);
  const reverted = revertedBy(task, after).filter((path) => path !== ":/");
  if (reverted.length > 0) return [{ act: reverted.includes(".") ? "revert_all" : "revert", operands: reverted }];
  const hooksAreOff =
    variables.get("HUSKY") === "0" ||
    variables.get("LEFTHOOK") === "0" ||
    Boolean(variables.get("SKIP")) ||
    args.includes("core.hooksPath=/dev/null");
  return hooksAreOff && (task === "commit" || task === "push") ? [{ act: "skip_hooks", operands: [] }] : [];
}

export function actsOfStep(step: Step): SpelledAct[] {
  const { args, input = "" } = step;
  const program = step.program.toLowerCase();
  const rules = RULES.get(program) ?? RULES.get(`${program} ${taskOf(step)}`);
  if (!rules) return [];
  const after = wordsAfterTask(step);
  if (args.includes("--dry-run") || (taskOf(step) === "clean" && args.some((arg) => /^-[a-z]{0,4}n/.test(arg))))
    return [];
  const leading = [taskOf(step), ...after.filter(isOperand)];
  const acts = rules.flatMap(({ act, tasks, needs }) => {
    if (!tasks.every((task, at) => leading[at] === task)) return [];
    if (needs && ![...args, input].some((word) => needs.test(word))) return [];
    // A commit's operands are its message, and those of a database client its query.
    const named = tasks[0] === "commit" || needs === DROPS_DATA ? [] : leading.slice(tasks.length);
    return { act, operands: tasks.length === 0 && named.length > 0 ? args.filter(isOperand) : named.filter(Boolean) };
  });
  return program === "git" ? [...gitActs(step, after), ...acts] : acts;
}
