import os from "node:os";
import { defineConfig } from "vitest/config";

// An agent that misses the mock would call its vendor.
if (Object.values(os.networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal)))
  throw new Error("These tests need loopback as their only network. Run .ci/real-clis.");

export default defineConfig({
  test: { include: ["test/real-clis/*.check.js"], testTimeout: 120_000, maxWorkers: "100%" },
});
