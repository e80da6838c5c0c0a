import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { onTestFinished } from "vitest";
import { ROOT } from "./cli.js";

/** A process that stands in for a running agent. The arguments are those of session-owner.js. */
export async function startOwner(...args) {
  const owner = spawn(process.execPath, [path.join(ROOT, "test/support/session-owner.js"), ...args]);
  const stop = async () => {
    if (owner.exitCode === null && owner.kill("SIGKILL")) await once(owner, "exit");
  };
  onTestFinished(stop);
  await once(owner.stdout, "data");
  return { pid: owner.pid, stop };
}
