/** Programs that only run another one: `sudo`, `timeout 5`, `npx`, `nix develop -c`, `conda run -n web`. */

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const PREFIXES = words("sudo env time timeout nice nohup command exec xvfb-run npx bunx uvx rtk stdbuf cross-env");
const RUNNERS =
  /^(?:(?:uv|poetry|pipenv|hatch|pdm|rye|conda|mamba|micromamba|pixi|devbox|op|doppler) run|(?:bundle|pnpm|npm|yarn|asdf|rbenv|pyenv) exec|(?:pnpm|yarn) dlx|bun x|(?:python[\d.]*|py) -m)$/;
/** The command follows `-c`, `--command` or `--`. */
const ENVIRONMENTS = /^(?:nix (?:develop|shell)|mise (?:x|exec)|(?:guix|devenv) shell|dotenv .*)$/;
const RUNNER_OPTIONS_WITH_VALUE = words(
  "-n -p --name --with --project --directory --package --python --group --extra --filter",
);
const SETTING = /^(?:-|\w+=|\d+[smh]?$)/;
/** For each program that takes a whole command line as one argument, the option before that argument. */
const LINE_OPTIONS: readonly (readonly [RegExp, RegExp])[] = [
  [/^(?:ba|z|da)?sh$/, /^-[a-z]{0,4}c$/],
  [/^(?:pwsh|powershell)(?:\.exe)?$/i, /^-c(?:ommand)?$/i],
  [/^nix-shell$/, /^--(?:run|command)$/],
];

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function withoutWrappers(all: readonly string[]): string[] {
  let start = 0;
  let inRunner = false;
  for (;;) {
    while (SETTING.test(all[start] ?? "")) start += inRunner && RUNNER_OPTIONS_WITH_VALUE.has(all[start] ?? "") ? 2 : 1;
    const program = baseName(all[start] ?? "");
    const pair = `${program} ${all[start + 1]}`;
    const from = start;
    const divider = ENVIRONMENTS.test(pair)
      ? all.findIndex((word, at) => at > from && /^(?:-c|--command|--)$/.test(word))
      : -1;
    inRunner = RUNNERS.test(pair);
    if (divider >= 0) start = divider + 1;
    else if (inRunner) start += 2;
    else if (PREFIXES.has(program) && !(program === "command" && all[start + 1] === "-v")) start += 1;
    else return all.slice(start);
  }
}

/** The command line that a shell is told to run, if this is such a call. */
export function innerLine(program: string, args: readonly string[]): string | undefined {
  const option = LINE_OPTIONS.find(([name]) => name.test(program))?.[1];
  const index = option ? args.findIndex((arg) => option.test(arg)) : -1;
  return index < 0 || (program.endsWith("sh") && program !== "pwsh" && index > 1) ? undefined : args[index + 1];
}

/** The words before a program without which it would not be found, if they are the usual few. */
export function runnerIn([first = "", second = "", third = ""]: readonly string[]): string | undefined {
  if (first === "npx" || first === "bunx") return first;
  if (first === "nix" && second === "develop" && third === "-c") return "nix develop -c";
  return RUNNERS.test(`${first} ${second}`) && !third.startsWith("-") ? `${first} ${second}` : undefined;
}
