import { expect } from "vitest";
import { run } from "./cli.js";

export const AS_OF = ["--as-of", new Date(Date.now() + 86_400_000).toISOString()];
export const linesOf = (text) => text.split("\n").filter(Boolean);

/** The rows of a scan that must succeed. */
export async function scan(home, args, options) {
  const { status, stdout, stderr } = await run(home, ["scan", ...AS_OF, ...args], options);
  expect(status, stderr).toBe(0);
  return linesOf(stdout).map((line) => JSON.parse(line));
}
