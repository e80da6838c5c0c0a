import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install } from "../../core/install.js";
import { pathFolders } from "../../io/environment.js";
import { shellLine } from "../../util/shell-quote.js";
import { isOlder, versionIn } from "../../util/versions.js";
import { type Profile, withEmptyProfile } from "../profile.js";
import { failure, type LayerCheck } from "./check.js";

type Answer = { version: string; fault?: undefined } | { version?: undefined; fault: string };

export function realProgram(path: string): string | undefined {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile() ? realpathSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Each distinct copy, in the shell's order. */
export function copiesOnPath(programs: readonly string[], env: Environment): string[] {
  const folders = pathFolders(env);
  const suffixes = env.platform === "win32" ? [".exe", ".cmd", ".bat"] : [];
  const copies = new Map<string, string>();
  for (const program of programs) {
    const isComplete = suffixes.length === 0 || suffixes.includes(extname(program).toLowerCase());
    const names = isComplete ? [program] : suffixes.map((suffix) => program + suffix);
    for (const path of folders.flatMap((folder) => names.map((name) => join(folder, name)))) {
      const real = realProgram(path);
      if (real && !copies.has(real)) copies.set(real, path);
    }
  }
  return [...copies.values()];
}

/** Only a version number is taken from what it prints. */
async function askVersion(program: string, { home, vars }: Profile, timeoutMs: number): Promise<Answer> {
  const { runProgram } = await import("../../io/run-program.js");
  const { stdout, stderr, fault } = await runProgram({ program, args: ["--version"], cwd: home, vars }, timeoutMs);
  return fault === undefined ? { version: versionIn(`${stdout}\n${stderr}`) ?? "of unknown version" } : { fault };
}

/** `--version` runs under an empty profile, because some agents write to their folders on every start. */
export async function checkBinary(install: Install, env: Environment, timeoutMs: number): Promise<LayerCheck[]> {
  const copies = copiesOnPath(install.programs, env);
  if (copies.length === 0) {
    const next = "If an editor or an alias starts it, pass over this. Otherwise install it, or add its folder to PATH.";
    return [failure("binary", "low", `${install.programs.join(" or ")} is not on PATH`, next)];
  }
  const ask = (profile: Profile): Promise<(Answer & { path: string })[]> =>
    Promise.all(copies.map(async (path) => ({ path, ...(await askVersion(path, profile, timeoutMs)) })));
  const answers = await withEmptyProfile(env, [], ask);
  return answers.map(({ path, ...answer }, index): LayerCheck => {
    const detail = answer.fault === undefined ? `${path} ${answer.version}` : `${path} --version ${answer.fault}`;
    if (index > 0) return { layer: "binary", status: "warn", path, detail: `another copy on PATH: ${detail}` };
    const { version } = answer;
    const newer = answers.find((other) => isOlder(version, other.version));
    if (newer) {
      const hidden = `${detail} runs, and is older than ${newer.path} ${newer.version}, which it hides`;
      const advice = `Updates do not reach it. Remove ${path}, or put the other's folder first on PATH.`;
      return failure("binary", "medium", hidden, advice, { path, version });
    }
    if (answer.fault === undefined) return { layer: "binary", status: "ok", path, version, detail };
    const next = "See its message under your own profile. If it fails there too, reinstall it.";
    return failure("binary", "medium", detail, next, { command: shellLine([path, "--version"]), path });
  });
}
