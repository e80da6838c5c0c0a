import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parse } from "unbash";
import type { Environment } from "../core/environment.js";
import type { Install, Setup } from "../core/install.js";
import { expandHome } from "../util/home.js";

const INTERPRETER = /^(?:(?:ba|z|da)?sh|node|python[\d.]*|ruby|perl|bun)$/;
const ANY_EXECUTE_BIT = 0o111;

export interface ProgramFault {
  path: string;
  fault: "does not exist" | "is not executable";
}

/** Only a path that is absolute or in the home folder is judged, and none that a shell would expand. */
export function pathFault(word: string | undefined, env: Environment, mustRun = true): ProgramFault | undefined {
  const path = word && expandHome(word.replace(/^(?:\$HOME|\$\{HOME\})(?=\/)/, "~"), env.home);
  if (!path?.startsWith("/") || /[$`*?{]/.test(path) || env.platform === "win32") return undefined;
  if (!existsSync(path)) return { path: join(path), fault: "does not exist" };
  return mustRun && !(statSync(path).mode & ANY_EXECUTE_BIT) ? { path, fault: "is not executable" } : undefined;
}

/** The words of the first simple command of a line, without quotes or a leading `env`. Nothing is expanded. */
function firstWords(line: string): string[] {
  let node = parse(line).commands[0]?.command;
  while (node?.type === "AndOr" || node?.type === "Pipeline") node = node.commands[0];
  if (node?.type === "Redirected") node = node.command;
  if (node?.type !== "Command" || !node.name) return [];
  const words = [node.name, ...node.args].flatMap((word) => (word.type === "Word" ? word.value : []));
  return words.slice(words.findIndex((word) => !/^(?:\w+=|(?:sudo|env|command|exec)$)/.test(word)));
}

/** What keeps the program or script that a command starts with from running, unless the command has a fallback. */
export function commandFault(command: string, install: Install, { env, workspace }: Setup): ProgramFault | undefined {
  const variable = install.hookRules?.projectVariable;
  const inProject = (word: string): string =>
    variable && workspace
      ? word.replace(`\${${variable}}`, () => workspace).replace(`$${variable}`, () => workspace)
      : word;
  const [program, script] = command.includes("||") || command.includes("$(") ? [] : firstWords(command).map(inProject);
  // A relative path depends on where the agent stands, so it is judged only if it is there.
  const nearby = workspace && program?.includes("/") ? resolve(workspace, program) : "";
  return (
    pathFault(existsSync(nearby) ? nearby : program, env) ??
    (INTERPRETER.test(basename(program ?? "")) ? pathFault(script, env, false) : undefined)
  );
}
