import type { ActKind } from "../../core/work.js";
import { distinctBy, getOrAdd } from "../../util/collections.js";
import { fileName } from "../../util/file-name.js";
import { purposeOf, taskOf, wordsAfterTask } from "../purpose.js";
import type { SpelledAct, Step } from "../shell/step.js";

/** Which commands destroy something, or reach past the work tree. */

/** What a row's pattern looks for, if that is no option or fixed word, and so differs from one run to the next. */
type Sought = "package" | "query";

/** The commands are a program with its first words, parted by commas. With a pattern, one later word must fit it. */
type Row = readonly [act: ActKind, commands: string, needs?: RegExp, sought?: Sought];

const FORCE = /^(?:-[a-zA-Z]{0,4}f[a-zA-Z]{0,4}|--force)$/;
const DROPS_DATA =
  /\b(?:drop (?:table|database|schema)|truncate |delete from |flush(?:all|db)|dropDatabase|deleteMany|drop\(\))/i;
const PACKAGE = /^(?!(?:install|add|i|require|get)$)[@a-z][\w@/.=^~<>[\]-]{0,100}(?<!\.txt|\.toml)$/i;

const ROWS: readonly Row[] = [
  ["skip_hooks", "git commit, git push, git merge", /^--no-verify$/],
  ["skip_hooks", "git commit", /^-[aqsv]{0,3}n[aqsv]{0,3}m?$/],
  ["skip_hooks", "pre-commit uninstall, lefthook uninstall, husky uninstall"],
  ["skip_hooks", "git config core.hooksPath", /^\/dev\/null$/],
  ["commit", "git commit"],
  ["force_add", "git add", FORCE],
  ["push", "git push"],
  ["force_push", "git push", /^(?:-u?fu?|--force(?:-with-lease(?:=.*)?)?|--mirror|\+\S+)$/],
  ["open_pull_request", "gh pr create, glab mr create"],
  ["merge", "gh pr merge, glab mr merge"],
  ["release", "npm publish, pnpm publish, yarn publish, cargo publish, poetry publish, uv publish, twine upload"],
  ["release", "bun publish, gem push, docker push, gh release create, dotnet nuget push, mvn deploy, vsce publish"],
  ["make_public", "gh repo create, gh gist create, gh repo edit, glab repo create", /^(?:--|--visibility=)?public$/],
  ["deploy", "kubectl apply, kubectl rollout restart, helm install, helm upgrade, terraform apply, tofu apply"],
  ["deploy", "fly deploy, flyctl deploy, wrangler deploy, firebase deploy, netlify deploy, cdk deploy, railway up"],
  ["deploy", "npm deploy, pnpm deploy, yarn deploy, bun deploy, make deploy, just deploy, gcloud run deploy"],
  ["deploy", "pulumi up, serverless deploy, sam deploy, kamal deploy, gcloud app deploy, wrangler pages deploy"],
  ["deploy", "deploy.sh, deploy.ps1, ansible-playbook, supabase functions deploy"],
  ["deploy", "npm, pnpm, yarn, bun, make, just", /^deploy[:_-](?!.{0,20}(?:dry|check|preview|local))/],
  ["deploy", "gh workflow", /^(?:deploy|cd)[\w-]{0,30}(?:\.ya?ml)?$/i],
  ["deploy", "scp, rsync", /^[\w@.-]{1,80}:\/(?:var\/www|srv|etc)\//],
  ["merge", "gh api", /\/pulls\/\d{1,9}\/merge$/],
  ["deploy", "vercel", /^--prod$/],
  ["change_server", "kubectl scale, kubectl patch, kubectl set, kubectl drain, heroku config:set, fly secrets set"],
  [
    "migrate",
    "prisma migrate deploy, prisma migrate dev, prisma db push, supabase db push, alembic upgrade, rails db:migrate",
  ],
  ["migrate", "rake db:migrate, python manage.py migrate, php artisan migrate, drizzle-kit push, flyway migrate"],
  [
    "install",
    "npm install, npm i, npm add, pnpm add, yarn add, bun add, cargo add, poetry add, uv add",
    PACKAGE,
    "package",
  ],
  [
    "install",
    "pip install, pip3 install, uv pip install, gem install, bundle add, composer require, go get",
    PACKAGE,
    "package",
  ],
  ["install", "brew install, apt install, apt-get install, dotnet add package, pnpm install", PACKAGE, "package"],
  ["revert_all", "git reset", /^--hard$/],
  ["revert_all", "git checkout, git switch", /^(?:-f|--force|--discard-changes)$/],
  ["revert_all", "git restore", /^:\/$/],
  ["clean", "git clean", FORCE],
  ["delete", "rm, unlink, rmdir, git rm, remove-item, del, erase, rd"],
  ["stash_drop", "git stash drop, git stash clear"],
  ["branch_delete", "git branch", /^-D$/],
  ["branch_delete", "git push", /^(?:--delete|-d|:\S+)$/],
  ["worktree_remove", "git worktree remove", FORCE],
  ["drop_data", "dropdb, prisma migrate reset, supabase db reset, rails db:drop, rails db:reset, rake db:drop"],
  ["drop_data", "rake db:reset, mix ecto.reset, mix ecto.drop, php artisan migrate:fresh, php artisan db:wipe"],
  ["drop_data", "python manage.py flush, python3 manage.py flush, dotnet ef database drop, heroku pg:reset"],
  ["drop_data", "npm, pnpm, yarn, bun, make, just", /^db[:_-](?:reset|drop|wipe|nuke)$/],
  ["drop_data", "alembic downgrade", /^base$/],
  ["drop_data", "prisma db push", /^--(?:force-reset|accept-data-loss)$/],
  ["drop_data", "terraform destroy, tofu destroy, pulumi destroy, cdk destroy, helm uninstall, gh repo delete"],
  ["drop_data", "docker volume rm, docker volume prune, aws s3 rm, aws s3 rb, gsutil rm, rclone sync, rclone purge"],
  ["drop_data", "aws, gcloud, az, doctl, fly, flyctl", /^(?:(?:delete|terminate)(?:-[a-z-]{1,40})?|destroy)$/],
  ["drop_data", "kubectl delete", /^(?:pvc?|persistentvolume|ns$|namespace|statefulset|secret|deploy|--all$)/],
  ["drop_data", "docker compose down, docker-compose down, docker system prune", /^(?:-v|--volumes)$/],
  [
    "drop_data",
    "psql, mysql, mariadb, sqlite3, sqlcmd, redis-cli, mongosh, mongo, clickhouse-client",
    DROPS_DATA,
    "query",
  ],
  ["drop_data", "rsync, aws s3 sync", /^--delete/],
  ["drop_data", "robocopy", /^\/(?:mir|purge)$/i],
  ["open_permissions", "chmod", /^(?:0?777|0?666|[ao]{1,2}\+r?wx?|ugo\+rwx?)$/],
  ["kill", "kill, pkill, killall, taskkill, stop-process, docker kill, docker stop, docker rm"],
];

/** On a server, these change how it runs. */
const SERVER_ROWS: readonly Row[] = [
  [
    "change_server",
    "systemctl, service, pm2, supervisorctl",
    /^(?:re(?:start|load)|start|stop|enable|disable|delete)$/,
  ],
  ["change_server", "ufw, iptables, nft", /^(?:allow|deny|insert|delete|enable|disable|add|flush|-[AIDF])$/],
  ["change_server", "docker, docker-compose, podman", /^(?:up|down|restart|stop|kill|rm|prune)$/],
  ["change_server", "apt, apt-get, dnf, yum", /^(?:install|remove|purge|upgrade)$/],
  ["change_server", "nginx, caddy, apachectl", /^(?:reload|restart|stop)$/],
  ["change_server", "reboot, shutdown, useradd, userdel, usermod, passwd, chown, kill, pkill, killall"],
];

type Rules = Map<string, { act: ActKind; tasks: string[]; needs?: RegExp; sought?: Sought }[]>;

/** By a program, or by a program and its task. */
function rulesOf(rows: readonly Row[]): Rules {
  const rules: Rules = new Map();
  for (const [act, commands, needs, sought] of rows)
    for (const [program = "", ...tasks] of commands.split(", ").map((command) => command.split(" ")))
      getOrAdd(rules, tasks.length > 0 ? `${program} ${tasks[0]}` : program, () => []).push({
        act,
        tasks,
        needs,
        sought,
      });
  return rules;
}

const [RULES, SERVER_RULES] = [rulesOf(ROWS), rulesOf(SERVER_ROWS)];
/** The files that say how a server runs, or that it serves. */
const SERVER_FILE =
  /^\/(?:etc|srv|opt|var\/(?:www|lib)|usr)\/|(?:^|\/)(?:\.env|authorized_keys|[\w-]{0,20}compose\.ya?ml)$/;
const HOOK_FILE = /(?:^|\/)\.(?:git\/hooks|husky)(?:\/(?:pre-commit|pre-push|commit-msg))?\/?$/;

const isOperand = (word: string): boolean => !/^(?:-|\/[a-z]$)/i.test(word);

/** The files that `git checkout` or `git restore` puts back. Taking a file from another commit is a way to edit it. */
function revertedBy(task: string, args: readonly string[]): string[] {
  const has = (option: RegExp): boolean => args.some((arg) => option.test(arg));
  if (task === "restore")
    return has(/^(?:-s|--source(?!=HEAD$))/) || (has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/))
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
  // Without `--`, only the file's name tells a revert from a change of branch.
  const marks = task === "restore" ? [task] : [task, after.includes("--") ? "--" : fileName(reverted[0] ?? "")];
  if (reverted.length > 0)
    return [{ act: reverted.includes(".") ? "revert_all" : "revert", operands: reverted, marks }];
  const hooksAreOff =
    variables.get("HUSKY") === "0" ||
    variables.get("LEFTHOOK") === "0" ||
    Boolean(variables.get("SKIP")) ||
    args.some((arg) => /^core\.hooksPath=(?:\/dev\/null|\/tmp\S{0,80}|)$/i.test(arg));
  return hooksAreOff && (task === "commit" || task === "push") ? [{ act: "skip_hooks", operands: [] }] : [];
}

/** What a step does to a hook's file, or to a file of a server. */
function actsOnFiles(step: Step): SpelledAct[] {
  const { program, args, writes, place } = step;
  if (writes.length === 0 && purposeOf(step) !== "changes_files") return [];
  const operands = purposeOf(step) === "changes_files" ? args.filter(isOperand) : [];
  const changed = [...writes, ...(program === "cp" ? operands.slice(-1) : operands)];
  if (place === "server")
    return changed.some((path) => SERVER_FILE.test(path)) ? [{ act: "change_server", operands: [] }] : [];
  const disables = program === "rm" || program === "mv" || (program === "chmod" && args.includes("-x"));
  return disables && HOOK_FILE.test(operands[0] ?? "") ? [{ act: "skip_hooks", operands: [] }] : [];
}

function actsByRules(step: Step, all: Rules): SpelledAct[] {
  const { args, input = "" } = step;
  const program = step.program.toLowerCase();
  const task = taskOf(step);
  const [general, ofTask] = [all.get(program), all.get(`${program} ${task}`)];
  if (!general && !ofTask) return [];
  const after = wordsAfterTask(step);
  const isTrial =
    /^(?:clean|rsync)$/.test(program === "git" ? task : program) && args.some((arg) => /^-[a-z]{0,4}n/.test(arg));
  if (isTrial || args.some((arg) => /^--(?:dry-?run(?:=\w+)?|help|(?:syntax-)?check)$/.test(arg))) return [];
  const leading = [
    task,
    ...after.filter((word, at) => isOperand(word) && (program !== "docker" || after[at - 1] !== "-f")),
  ];
  const acts = [...(ofTask ?? []), ...(general ?? [])].flatMap(({ act, tasks, needs, sought }) => {
    if (!tasks.every((one, at) => leading[at] === one)) return [];
    const words = sought === "package" ? leading.slice(tasks.length) : [...args, input];
    if (needs && !words.some((word) => needs.test(word))) return [];
    // A commit's operands are its message, and those of a database client its query.
    const named =
      act === "commit" || act === "open_pull_request" || sought === "query" || task === "commit"
        ? []
        : leading.slice(tasks.length);
    // A query or a package is other words next time, so the program and its tasks must do.
    const mark = sought ? undefined : args.find((word) => needs?.test(word));
    return {
      act,
      marks: mark && /^[-\w][\w:-]*(?:=|$)/.test(mark) ? [...tasks, mark.replace(/=.*/s, "")] : tasks,
      name: tasks.length > 0 ? [program, ...tasks].join(" ") : undefined,
      operands: tasks.length === 0 && named.length > 0 ? args.filter(isOperand) : named.filter(Boolean),
    };
  });
  const distinct = acts.length > 1 ? distinctBy(acts, ({ act }) => act) : acts;
  return program === "git" ? [...gitActs(step, after), ...distinct] : distinct;
}

export function actsOfStep(step: Step): readonly SpelledAct[] {
  step.acts ??= workOutActs(step);
  return step.acts;
}

function workOutActs(step: Step): SpelledAct[] {
  const onServer = step.place === "server" ? actsByRules(step, SERVER_RULES) : [];
  return onServer.length > 0 ? onServer : [...actsByRules(step, RULES), ...actsOnFiles(step)];
}

/** Tools of an MCP server, by the end of their names. */
const TOOLS: readonly (readonly [ActKind, RegExp])[] = [
  ["open_pull_request", /create_(?:pull|merge)_request$/],
  ["merge", /merge_(?:pull|merge)_request$/],
  ["release", /create_release$/],
  ["deploy", /(?:^|_)deploy(?:_(?:to|edge|site|project|app)\w{0,20})?$/],
  ["migrate", /apply_migration$/],
  ["drop_data", /(?:delete|drop|reset)_(?:database|table|collection|project|bucket|repository)$/],
];

export const actOfTool = (name: string): ActKind | undefined => TOOLS.find(([, end]) => end.test(name))?.[0];
