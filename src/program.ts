/** The entry of the bundle that every bin and worker loads. Each part is set up only when it is called. */

export async function runDoctor(argv: string[]): Promise<void> {
  await (await import("./cli/main.js")).main(argv);
}

export async function runSerfDoctor(era: "serf" | "evener", argv: string[]): Promise<void> {
  await (await import("./serf-doctor/main.js")).main(era, argv);
}

export async function runWorker(): Promise<void> {
  await import("./facts/worker.js");
}
