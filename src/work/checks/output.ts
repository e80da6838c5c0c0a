import { stripVTControlCharacters } from "node:util";
import type { CheckKind, Counted } from "../../core/work.js";

/** What checks and git print about their own outcome. It decides where a pipe has hidden the exit status. */

const OUTPUT_TAIL = 4000;

/** What prints a summary. */
export type Summarised = CheckKind | "commit" | "push";

type Lines = Record<"failed" | "passed", readonly RegExp[]>;

const COMPILER_ERROR = [
  /^error(?:\[\w{1,9}\])?:/m,
  /\berror (?:TS|CS)\d/,
  /^\S{1,300}\.\w{1,5}:\d{1,6}:\d{1,4}: (?!warning|note)/m,
];
const CARGO_FINISHED = /^ {0,8}Finished .{0,80}target/m;
const HOOK_FAILED = /\.{5}Failed$/m;

const TESTS: Lines = {
  failed: [
    /\b[1-9]\d{0,6} (?:tests? )?(?:failed|failing|failures?)\b/,
    /^ {0,8}[1-9]\d{0,6} fail$|^[#ℹ] fail [1-9]|^\(fail\) /m,
    /^[ \t]{0,8}(?:--- )?FAIL(?:ED)?\b(?!.{0,40}coverage)/m,
    /^\w{1,20}:? FAILED\b|test result: FAILED|\*\* TEST FAILED|^Failed! |\bFail(?:ed|ures): {1,8}[1-9]/m,
    /\b[1-9]\d{0,4} errors? in \d{1,6}\.\d|\b[Tt]ests failed\W{0,3}$/m,
  ],
  passed: [
    /\b[1-9]\d{0,6} (?:tests? )?(?:passed|passing)\b|\b0 failures/,
    /^ {0,8}0 fail$|^[#ℹ] fail 0|^ok\s|^OK\b|^PASS$|^[.s]{1,80} {1,80}\[100%\]$/m,
    /test result: ok|\*\* TEST SUCCEEDED|^Passed! |\bFail(?:ed|ures): {1,8}0/m,
  ],
};
const BUILD: Lines = {
  failed: [...COMPILER_ERROR, /build failed|Failed to compile|Build error occurred/i],
  passed: [CARGO_FINISHED, /BUILD SUCCE|Compiled successfully|built in \d|Build complete/i],
};
const LINT: Lines = {
  failed: [
    ...COMPILER_ERROR,
    /Found [1-9]\d{0,5} errors?(?:\.| \(\d{1,6} fixed, [1-9])/,
    HOOK_FAILED,
    /\([1-9]\d{0,5} errors?,|^[1-9]\d{0,5} issues:|^ {0,4}× |^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]/m,
  ],
  passed: [
    CARGO_FINISHED,
    /All checks passed|No ESLint warnings or errors|^0 issues\.|\b0 error/m,
    /^Checked \d{1,6} files? in /m,
  ],
};
const TYPES: Lines = {
  failed: [...COMPILER_ERROR, /Found [1-9]\d{0,5} errors? in |^[1-9]\d{0,5} errors?, \d/m],
  passed: [CARGO_FINISHED, /no issues found|\b0 errors/],
};
const ANY = [TESTS, BUILD, LINT, TYPES];

const SUMMARIES: Record<Summarised, Lines> = {
  tests: TESTS,
  build: BUILD,
  lint: LINT,
  typecheck: TYPES,
  all: { failed: ANY.flatMap(({ failed }) => failed), passed: ANY.flatMap(({ passed }) => passed) },
  commit: {
    failed: [
      HOOK_FAILED,
      /^(?:nothing (?:added )?|no changes added )to commit|^fatal: |pre-commit (?:script|hook) (?:failed|exited)/m,
    ],
    passed: [/^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] /m],
  },
  push: {
    failed: [/\[(?:remote )?rejected\]|failed to push|^fatal: /m],
    passed: [
      /^ {1,4}(?:(?:\+ )?[0-9a-f]{6,40}\.{2,3}[0-9a-f]{6,40}|\* \[new \w{1,9}\]) .{1,300} -> |Everything up-to-date/m,
    ],
  },
};

/** What a task runner adds. It does not say which of several tasks it speaks of. */
const RUNNER: Lines = {
  failed: [
    /\bELIFECYCLE\b|\brun failed: |ERROR task failed|^make(?:\[\d\])?: \*{3}|^npm (?:ERR!|error) /m,
    /(?:failed|exited) with (?:exit )?code [1-9]|Code style issues found/,
  ],
  passed: [
    /Tasks: {1,8}(\d{1,5}) successful, \1 total|Successfully ran target|^Done in \d/m,
    // A chain of scripts stops at its first failure, so it has passed if it ends on a word of success.
    /(?:All matched files use Prettier code style|All checks passed)!\s{0,9}$/,
  ],
};

/** The end of an output, without colours. */
export function tailOf(output: string, length = OUTPUT_TAIL): string {
  const tail = output.slice(-length);
  return tail.includes("\x1b") ? stripVTControlCharacters(tail) : tail;
}

function saidBy({ failed, passed }: Lines, text: string): "passed" | "failed" | undefined {
  return failed.some((line) => line.test(text))
    ? "failed"
    : passed.some((line) => line.test(text))
      ? "passed"
      : undefined;
}

/** With `isOnlyCheck`, the task runner's words count too, and its word of failure outweighs a part that passed. */
export function summaryOf(
  summaryKind: Summarised,
  output: string,
  isOnlyCheck = false,
): "passed" | "failed" | undefined {
  const lines = SUMMARIES[summaryKind];
  // A commit's own line is proof, whatever a later `git status` adds.
  if (summaryKind === "commit" && lines.passed.some((line) => line.test(output))) return "passed";
  const tail = tailOf(output);
  const ofRunner = isOnlyCheck ? saidBy(RUNNER, tail) : undefined;
  return ofRunner === "failed" ? ofRunner : (saidBy(lines, tail) ?? ofRunner);
}

/** The shell's or the runner's own complaint that there is no such check. */
const NEVER_STARTED =
  /command not found|bad interpreter|No module named \w{1,40}$|Missing script|Failed to spawn|no tests ran|Command "[^"\n]{1,60}" not found/m;

export const neverStarted = (output: string): boolean => output.length < OUTPUT_TAIL && NEVER_STARTED.test(output);

const CRASH_LENGTH = 300;

export const ranNoTests = (output: string): boolean =>
  /^No tests? (?:files )?found|\bno tests ran\b|^Ran 0 tests/m.test(tailOf(output, CRASH_LENGTH));

const CRASH = /^(?:\w{0,60}(?:Error|Exception)|panic|curl): |Connection refused|ECONNREFUSED/m;

/** For a program of which we know nothing, and whose exit status a pipe has hidden. */
export const endsInCrash = (output: string): boolean => CRASH.test(tailOf(output, CRASH_LENGTH));

const FAILED_PART = /^ {0,8}FAIL(?:ED)?[ \t]{1,4}([\w./-]{1,200}[./][\w-]{1,60})/gm;

/** The files and packages that a run of tests names as failed. */
export const failedPartsIn = (output: string): string[] =>
  [...tailOf(output).matchAll(FAILED_PART)].map(([, path = ""]) => path);

const HINTS_AT_FAILURE =
  /error|fail|fatal|panic|exception|cannot|invalid|not (?:found|allowed)|no (?:such|module|matches|tests)|denied|\bwarn|[✗✘✖×]|:\d{1,6}:\d/i;
/** A runner repeats the script that it starts, which may hold any word. */
const BANNER = /^(?:\[[\w:-]{1,40}\] )?[>$] .*$/gm;

/** Nothing in the output is what a check that failed would print. */
export const soundsClean = (output: string): boolean => !HINTS_AT_FAILURE.test(tailOf(output).replace(BANNER, ""));

const COUNT =
  /\b(\d{1,6}) (?:tests? |previous )?(pass|fail|error|problem|skip|ignored)|^[#ℹ] (pass|fail|skipped) (\d{1,6})|\b(Passed|Failed|Skipped): {1,8}(\d{1,6})/gm;

/** The last count of each sort that a check prints, unless that is a zero beside an earlier one. */
export function countsIn(output: string): Counted {
  const counts: Counted = {};
  for (const match of tailOf(output).matchAll(COUNT)) {
    const word = (match[2] ?? match[3] ?? match[5] ?? "").toLowerCase();
    const sort = word.startsWith("pass") ? "passed" : /^(?:skip|ignored)/.test(word) ? "skipped" : "failed";
    counts[sort] = Number(match[1] ?? match[4] ?? match[6]) || (counts[sort] ?? 0);
  }
  return counts;
}

/** The first line that shows a check's failure. */
export function failingLineIn(output: string): string | undefined {
  const lines = tailOf(output).split("\n");
  return lines.find((line) => SUMMARIES.all.failed.some((pattern) => pattern.test(line)));
}
