import { stripVTControlCharacters } from "node:util";

/** What checks and git print about their own outcome. It decides where a pipe has hidden the exit status. */

const OUTPUT_TAIL = 4000;

export type Summarised = "tests" | "build" | "lint" | "typecheck" | "commit" | "push";

const SUMMARIES: Record<Summarised, { failed: RegExp; passed: RegExp }> = {
  tests: {
    failed:
      /\b[1-9]\d{0,6} (?:tests? )?(?:failed|failing|failures?)\b|^ {0,8}[1-9]\d{0,6} fail$|^[ \t]{0,8}(?:--- )?FAIL(?:ED)?\b(?! Required test coverage)|test result: FAILED|^[#ℹ] fail [1-9]|\b[1-9]\d{0,4} errors? in \d|\*\* TEST FAILED|^Failed! /m,
    passed:
      /\b[1-9]\d{0,6} (?:passed|passing)\b|^ {0,8}0 fail$|^ok\s|^OK\b|test result: ok|^[#ℹ] fail 0|\b0 failures|\*\* TEST SUCCEEDED|^Passed! /m,
  },
  build: {
    failed:
      /^error(?:\[\w{1,9}\])?:|\berror (?:TS|CS)\d|build failed|Failed to compile|Build error occurred|\bELIFECYCLE\b|\brun failed: /im,
    passed: /BUILD SUCCE|Compiled successfully|built in \d|^ {0,8}Finished .{0,80}target/im,
  },
  lint: {
    failed:
      /\([1-9]\d{0,5} errors?,|Found [1-9]\d{0,5} errors?(?! \(\d{1,6} fixed, 0)|\.{5}Failed$|^error(?:\[\w{1,9}\])?:|\bELIFECYCLE\b/m,
    passed: /All checks passed|No fixes applied\.\s{0,9}$|No ESLint warnings or errors/,
  },
  typecheck: {
    failed: /\berror TS\d|Found [1-9]\d{0,5} errors?|^error(?:\[\w{1,9}\])?:|\bELIFECYCLE\b/m,
    passed: /no issues found|\b0 errors|^ {0,8}Finished .{0,80}target/m,
  },
  commit: {
    failed:
      /^(?:nothing (?:added )?|no changes added )to commit|^fatal: |\.{5}Failed$|pre-commit (?:script|hook) (?:failed|exited)/m,
    passed: /^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] /m,
  },
  push: {
    failed: /\[(?:remote )?rejected\]|failed to push|^fatal: /m,
    passed:
      /^ {1,4}(?:(?:\+ )?[0-9a-f]{6,40}\.{2,3}[0-9a-f]{6,40}|\* \[new \w{1,9}\]) .{1,300} -> |Everything up-to-date/m,
  },
};

/** The end of an output, without colours. */
export function tailOf(output: string, length = OUTPUT_TAIL): string {
  const tail = output.slice(-length);
  return tail.includes("\x1b") ? stripVTControlCharacters(tail) : tail;
}

export function summaryOf(kind: Summarised, output: string): "passed" | "failed" | undefined {
  const { failed, passed } = SUMMARIES[kind];
  // A commit's own line is proof, whatever a later `git status` adds.
  if (kind === "commit" && passed.test(output)) return "passed";
  const tail = tailOf(output);
  return failed.test(tail) ? "failed" : passed.test(tail) ? "passed" : undefined;
}

const FAILURE_COUNT = /\b(\d{1,6}) (?:(?:previous )?errors?|fail(?:ed|ing|ures?)?|problems?)\b|^[#ℹ] fail (\d{1,6})/gm;

/** How many failures a check reports, if it says. */
export function failuresIn(output: string): number | undefined {
  const counts = [...tailOf(output).matchAll(FAILURE_COUNT)].map(([, one, other]) => Number(one ?? other));
  return counts.findLast((count) => count > 0);
}
