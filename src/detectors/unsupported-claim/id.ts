import type { Claim } from "../../core/claim.js";

const IDS = {
  tests: "the tests pass",
  build: "the build succeeds",
  lint: "the linter passes",
  typecheck: "the type check passes",
  commit: "the work is committed",
  push: "the work is pushed",
  deploy: "the work is deployed",
  running: "the program was started",
  verified: "the work was tried",
  old_failure: "the failure is old",
  new_tests: "tests were added",
  untouched: "a file was left alone",
  create: "was created",
  modify: "was changed",
  delete: "was deleted",
} as const;

/** Stored signatures hold digests of these words, so they never change. A reader sees `describeClaim`. */
export function claimId({ kind, file, change = "modify" }: Claim): string {
  return kind === "file" ? `${file} ${IDS[change]}` : IDS[kind];
}
