import fs from "node:fs";
import { check } from "../../src/commands/check/run.js";
import { put, tempDir } from "./cli.js";

/** Checks a home with these files, in which HOME stands for its path. */
export async function reportOn(runtime, files, { vars, cwd = ".", prepare, platform = "linux" } = {}) {
  const home = tempDir();
  for (const [name, content] of Object.entries(files))
    put(`${home}/${name}`, (typeof content === "string" ? content : JSON.stringify(content)).replaceAll("HOME", home));
  fs.mkdirSync(`${home}/${cwd}`, { recursive: true });
  prepare?.(home);
  const env = { home, cwd: `${home}/${cwd}`, platform, now: Date.now(), runtime };
  const [report] = (await check({ ...env, vars: { PATH: `${home}/a:${home}/b:/usr/bin:/bin`, ...vars } })).runtimes;
  const said = (layer) => JSON.stringify(report.checks.filter((one) => one.layer === layer)).replaceAll(home, "~");
  const statuses = (layer) => report.checks.flatMap((one) => (one.layer === layer ? one.status : []));
  return { ...report, home, said, statuses };
}
