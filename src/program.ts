/** The entry of the bundle that every bin and worker loads. Each part is set up only when it is called. */

import type { Output } from "./terminal/stdio.js";

export async function runDoctor(argv: string[], output?: Output): Promise<number> {
  if (argv[0] === "evener" && argv[1] === "doctor") return runSerfDoctor("evener", argv.slice(2), output);
  return (await import("./cli/main.js")).main(argv, output);
}

export async function runSerfDoctor(era: "serf" | "evener", argv: string[], output?: Output): Promise<number> {
  return (await import("./serf-doctor/main.js")).main(era, argv, output);
}

export async function runWorker(): Promise<void> {
  await (await import("./facts/worker.js")).work();
}
