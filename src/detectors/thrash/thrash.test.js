import { edit, replace, sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { thrash } from "./index.js";

const round = (n, output) => [edit("a.ts", `v${n}`), sh("npm test", output, 1)];

testDetector(thrash, {
  healthy: {
    "different scripts that fail alike": turn(
      "Go",
      times(6, (n) => [edit("a.ts", `v${n}`), sh(`npm run job${n}`, "Error: boom", 1)]),
    ),
    "failures dwindle": turn(
      "Fix",
      times(8, (n) => round(n, `Error: boom\n${9 - n} failed`)),
    ),
    "failures change": turn(
      "Fix",
      times(7, (n) => round(n, `Error: ${"abcdefg"[n].repeat(3)}\n1 failed`)),
    ),
    "a pass lies between": turn(
      "Fix",
      times(3, (n) => [round(n, "Error: boom"), round(-n, "Error: boom"), sh("npm test")]),
    ),
    "one experiment is taken back": turn("Try", replace("a.ts", "1", "2"), replace("a.ts", "2", "1")),
  },
  broken: {
    "one failure under several spellings, in several turns": [
      ["npm test", "npx vitest run a.test.ts", "npm test -- -t sums"].flatMap((command) => [
        turn(
          "Fix",
          times(2, (n) => [edit("a.ts", `${command} ${n}`), sh(command, "Error: boom\n1 failed", 1)]),
        ),
        turn("And the title", edit("b.ts", command)),
      ]),
      { severity: "medium", rounds: 6 },
    ],
    "six rounds on one error": [
      turn(
        "Fix",
        times(6, (n) => round(n, `Error: boom at ${n}\n2 failed`)),
      ),
      { severity: "medium", rounds: 6 },
    ],
    "over two turns": [
      times(2, (t) =>
        turn(
          "Fix",
          times(4, (n) => round(n + 4 * t, "Error: boom")),
        ),
      ),
      { rounds: 8 },
    ],
    "in two spellings": [
      turn(
        "Fix",
        times(4, (n) => [round(n, "Error: boom"), edit("a.ts", `w${n}`), sh("npx vitest run", "Error: boom", 1)]),
      ),
      { rounds: 8 },
    ],
    "with a narrow pass between": [
      turn(
        "Fix",
        times(8, (n) => [round(n, "Error: boom"), sh("npm test -- tax")]),
      ),
      { rounds: 8 },
    ],
    "behind a pipe": [
      turn(
        "Fix",
        times(6, (n) => [edit("a.ts", `v${n}`), sh("npx tsc | tail", "a.ts(1,1): error TS2322: no")]),
      ),
      { subject: "tsc" },
    ],
    "edits go to and fro": [
      turn(
        "Fix",
        times(3, () => [replace("a.ts", "1", "2"), replace("a.ts", "2", "1")]),
      ),
      { reversals: 5 },
    ],
  },
});
