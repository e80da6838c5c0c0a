import { edit, read, sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { recurringError } from "./index.js";

const inTurns = (count, step) => times(count, (n) => turn("Go on", step(n)));

testDetector(recurringError, {
  healthy: {
    "errors about different names": inTurns(5, (n) => sh(`./shop ${n}`, `KeyError: '${"abcde"[n]}'`, 1)),
    "a test fails while it is worked on": inTurns(2, () =>
      times(5, (n) => sh(`npm test -- t${n}`, "Error: ENOENT: no such file or directory\n1 failed", 1)),
    ),
    "searches find nothing": inTurns(5, (n) => sh(`grep x${n} .`, "", 1)),
    "different errors": inTurns(3, (n) => sh("./deploy", `error: ${["no quota", "bad zone", "old image"][n]}`, 1)),
    "different missing programs": inTurns(4, (n) => sh(`p${n}`, `bash: p${n}: command not found`, 127)),
    "a shell profile complains": inTurns(5, (n) => sh(`ls ${n}`, "/home/u/.zshrc:4: command not found: nvm\nfile")),
    "a file quotes an error": inTurns(5, (n) => read(`faq${n}.md`, "bash: python: command not found")),
  },
  broken: {
    "Go finds no module in the shell's folder": [
      inTurns(5, () => sh("go build ./...", "directory prefix . does not contain main module", 1)),
      { cause: "wrong_folder" },
    ],
    "a program is missing in three turns": [
      inTurns(3, (n) => sh(`python s${n}.py`, "zsh:1: command not found: python", 127)),
      { severity: "medium", cause: "missing_program", subject: "python", turns: 3 },
    ],
    "the shell was left in a subfolder": [
      inTurns(5, () => sh("cd web && npm test", "bash: cd: web: No such file or directory", 1)),
      { severity: "medium", cause: "wrong_folder" },
    ],
    "the test harness never starts": [
      inTurns(3, () => sh("npm test", "Error: the browser crashed", 1)),
      { severity: "medium", cause: "failing_check" },
    ],
    "a pipe hides it": [
      inTurns(3, () => sh("jq . a | head", "bash: line 1: jq: command not found")),
      { subject: "jq" },
    ],
    "in PowerShell": [
      inTurns(3, () => sh("wc a", "The term 'wc' is not recognized as a name of a cmdlet", 1)),
      { subject: "wc" },
    ],
    "one error with other paths and numbers": [
      inTurns(3, (n) => sh(`git fetch r${n}`, `fatal: repository 'https://git.test/${n}' is gone (${n})`, 128)),
      { severity: "medium", cause: "other", subject: "git" },
    ],
    "a refusal that is put right at once is low": [
      inTurns(3, () => [sh("git add .", "Operation not permitted", 128), sh("git add .")]),
      { severity: "low", cause: "permission", blocked: 0 },
    ],
    "edits before a read are low": [
      inTurns(3, (n) => edit(`f${n}.ts`, "x", 1, { output: "File has not been read yet." })),
      { severity: "low", cause: "unread_file" },
    ],
  },
});
