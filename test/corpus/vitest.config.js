import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/corpus/*.check.js"], testTimeout: 120_000, maxWorkers: "100%" },
});
