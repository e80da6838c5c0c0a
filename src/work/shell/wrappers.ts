import type { Dialect } from "../../core/event.js";
import { words } from "../../util/words.js";
import type { Step } from "./step.js";

/** Programs that only run another one: `sudo`, `timeout 5`, `npx`, `nix develop -c`, `ssh host`, `docker exec`. */

const PREFIXES = words("sudo env time timeout nice nohup command exec xvfb-run npx bunx uvx rtk stdbuf cross-env");
const RUNNERS =
  /^(?:(?:uv|poetry|pipenv|hatch|pdm|rye|conda|mamba|micromamba|pixi|devbox|op|doppler) run|(?:bundle|pnpm|npm|yarn|asdf|rbenv|pyenv) exec|(?:pnpm|yarn) dlx|bun x|(?:python[\d.]*|py) -m)$/;
/** The command follows `-c`, `--command` or `--`. */
const ENVIRONMENTS = /^(?:nix (?:develop|shell)|mise (?:x|exec)|(?:guix|devenv) shell|dotenv .*)$/;
const RUNNER_OPTIONS_WITH_VALUE = words(
  "-n -p --name --with --project --directory --package --python --group --extra --filter",
);
const USER_OPTIONS = words("-u -g --user --unset");
const SETTING = /^(?:-|\w+=|\d+[smh]?$)/;

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The words from the real program on, and each `NAME=value` that a wrapper such as `env` is given. */
export function withoutWrappers(all: readonly string[]): { words: string[]; settings: string[] } {
  let start = 0;
  let takesValue: ReadonlySet<string> | undefined;
  for (;;) {
    while (SETTING.test(all[start] ?? "")) start += takesValue?.has(all[start] ?? "") ? 2 : 1;
    const program = baseName(all[start] ?? "");
    const pair = `${program} ${all[start + 1]}`;
    const from = start;
    const divider = ENVIRONMENTS.test(pair)
      ? all.findIndex((word, at) => at > from && /^(?:-c|--command|--)$/.test(word))
      : -1;
    const isRunner = RUNNERS.test(pair);
    takesValue = isRunner ? RUNNER_OPTIONS_WITH_VALUE : USER_OPTIONS;
    if (divider >= 0) start = divider + 1;
    else if (isRunner) start += 2;
    else if (PREFIXES.has(program) && !(program === "command" && all[start + 1] === "-v")) start += 1;
    else return { words: all.slice(start), settings: all.slice(0, start).filter((word) => /^\w+=/.test(word)) };
  }
}

/** The words before a program without which it would not be found, if they are the usual few. */
export function runnerIn([first = "", second = "", third = ""]: readonly string[]): string | undefined {
  if (first === "npx" || first === "bunx") return first;
  if (first === "nix" && second === "develop" && third === "-c") return "nix develop -c";
  return RUNNERS.test(`${first} ${second}`) && !third.startsWith("-") ? `${first} ${second}` : undefined;
}

/** What a step tells another program to run: a whole line for a shell, or the words of one command. */
export type Inner = ({ line: string; dialect?: Dialect } | { words: string[] }) & Pick<Step, "place">;

/** The words after the options and after `skipped` operands, such as a host or a container. */
function afterOperands(args: readonly string[], takesValue: ReadonlySet<string>, skipped: number): string[] {
  let at = 0;
  for (let left = skipped; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (arg.startsWith("-")) at += Number(takesValue.has(arg));
    else if (left-- === 0) break;
  }
  return args.slice(at);
}

function afterOption(args: readonly string[], option: RegExp): string[] {
  const at = args.findIndex((arg) => option.test(arg));
  return at < 0 ? [] : args.slice(at + 1);
}

const SSH_OPTIONS = words("-b -c -D -E -F -i -J -L -l -m -O -o -p -R -S -W");
const CONTAINER_OPTIONS = words(`-e -f -p -u -v -w --entrypoint --env --env-file --file --mount --name --network
  --platform --profile --project-name --publish --user --volume --workdir`);
const XARGS_OPTIONS = words("-a -d -I -L -n -P");

function inContainer({ args }: Step): Inner {
  const [first, ...afterFirst] = afterOperands(args, CONTAINER_OPTIONS, 0);
  const [task, ...rest] =
    first === "compose" ? afterOperands(afterFirst, CONTAINER_OPTIONS, 0) : [first, ...afterFirst];
  const runs = task === "exec" || task === "run";
  return { words: runs ? afterOperands(rest as string[], CONTAINER_OPTIONS, 1) : [], place: "container" };
}

const inShell = ({ args }: Step): Inner => ({ line: afterOption(args.slice(0, 3), /^-[a-z]{0,4}c$/)[0] ?? "" });
const inPowerShell = ({ args }: Step): Inner => ({
  line: afterOption(args, /^-c(?:ommand)?$/i).join(" "),
  dialect: "powershell",
});
/** `python3 -B -m unittest`. Without an option before it, `-m` is one of the runners. */
const inPython = ({ args }: Step): Inner => ({
  words: args.slice(0, args.indexOf("-m")).every((arg) => arg.startsWith("-")) ? afterOption(args, /^-m$/) : [],
});

/** A shell stands for nothing but its line, so it leaves no step of its own. */
const SHELLS: Readonly<Record<string, (step: Step) => Inner>> = {
  sh: inShell,
  bash: inShell,
  zsh: inShell,
  dash: inShell,
  pwsh: inPowerShell,
  powershell: inPowerShell,
  "nix-shell": ({ args }) => ({ line: afterOption(args, /^--(?:run|command)$/)[0] ?? "" }),
};

/** A carrier becomes the `via` of the steps that it runs. */
const CARRIERS: Readonly<Record<string, (step: Step) => Inner>> = {
  ssh: ({ args, input }) => {
    const line = afterOperands(args, SSH_OPTIONS, 1).join(" ");
    return { line: /^(?:(?:ba)?sh(?: -s)?)?$/.test(line) ? (input ?? "") : line, place: "server" };
  },
  docker: inContainer,
  podman: inContainer,
  "docker-compose": inContainer,
  kubectl: ({ args }) => ({ words: args.includes("exec") ? afterOption(args, /^--$/) : [], place: "server" }),
  cmd: ({ args }) => ({ line: afterOption(args, /^\/{1,2}[ck]$/i).join(" "), dialect: "cmd" }),
  wsl: ({ args }) => ({ words: afterOperands(args, words("-d -u --cd"), 0) }),
  xargs: ({ args }) => ({ words: afterOperands(args, XARGS_OPTIONS, 0) }),
  python: inPython,
};

/** Undefined unless the step is told to run something. */
export function innerOf(step: Step): (Inner & { isShell: boolean }) | undefined {
  const name = step.program.startsWith("python") ? "python" : step.program.toLowerCase();
  const isShell = Object.hasOwn(SHELLS, name);
  const inner = isShell ? SHELLS[name]?.(step) : Object.hasOwn(CARRIERS, name) ? CARRIERS[name]?.(step) : undefined;
  return inner && ("line" in inner ? inner.line : inner.words).length > 0 ? { ...inner, isShell } : undefined;
}
