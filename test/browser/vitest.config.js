import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/browser/*.check.js"], fileParallelism: false, testTimeout: 120_000, hookTimeout: 120_000 },
});
