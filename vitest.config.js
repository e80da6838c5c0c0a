import { defineConfig } from "vitest/config";

const MOCKING = ["test/family-walk.test.js"];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: "100%",
    projects: [
      // Files share a process, so that the source is loaded and compiled once for each core.
      {
        extends: true,
        test: {
          name: "shared",
          include: ["{src,test}/**/*.test.js"],
          exclude: [...MOCKING, "**/node_modules"],
          isolate: false,
        },
      },
      // A mock needs modules of its own.
      { extends: true, test: { name: "mocking", include: MOCKING } },
    ],
  },
});
