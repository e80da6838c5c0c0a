/** The entry of the bundle that every bin and worker loads. Each part is set up only when it is called. */

import type { StandIn } from "./core/environment.js";

export async function runDoctor(argv: string[]): Promise<void> {
  await (await import("./cli/main.js")).main(argv);
}

export async function runStandIn(name: StandIn, argv: string[]): Promise<void> {
  await (await import("./serf-doctor/main.js")).standIn(name, argv);
}

export async function runWorker(): Promise<void> {
  await import("./facts/worker.js");
}
