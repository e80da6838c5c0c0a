import { readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { basename } from "node:path";
import { listFolder } from "./files.js";

export interface RunningProgram {
  pid: number;
  words: string[];
  cwd: string;
  startedAt: number;
}

const START_TIME_FIELD = 19;
const MS_PER_TICK = 10;
const FRESH_MS = 500;

let listed: { at: number; commands: Map<string, string[]> } | undefined;

/** Undefined for a process that has just ended, or is another user's. */
function ifVisible<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function commandLines(): Map<string, string[]> {
  if (listed && Date.now() - listed.at < FRESH_MS) return listed.commands;
  const pids = listFolder("/proc").flatMap(({ name }) => (/^\d+$/.test(name) ? name : []));
  const wordsOf = (pid: string): string[] =>
    ifVisible(() => readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0")) ?? [];
  listed = { at: Date.now(), commands: new Map(pids.map((pid) => [pid, wordsOf(pid)])) };
  return listed.commands;
}

/** The program that a command line runs, itself or as a script. */
function programOf([first = "", ...rest]: string[]): string {
  const script = /^(?:node|bun)$/.test(basename(first)) ? rest.find((word) => !word.startsWith("-")) : undefined;
  return basename(script ?? first).replace(/^\.|\.(?:[cm]?js|exe)$/g, "");
}

export function hasOpen(pid: number, path: string): boolean {
  const folder = `/proc/${pid}/fd`;
  return listFolder(folder).some(({ name }) => ifVisible(() => readlinkSync(`${folder}/${name}`)) === path);
}

/** The visible processes of a program. Only Linux shows them, in /proc. */
export function processesOf(program: string): RunningProgram[] {
  return [...commandLines()].flatMap(([pid, words]) => {
    if (programOf(words) !== program) return [];
    const described = ifVisible(() => {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      const ticks = Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[START_TIME_FIELD]);
      const startedAt = Date.now() - uptime() * 1000 + ticks * MS_PER_TICK;
      return { pid: Number(pid), words, cwd: readlinkSync(`/proc/${pid}/cwd`), startedAt };
    });
    return described ?? [];
  });
}
