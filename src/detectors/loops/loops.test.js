import { expect, test } from "vitest";
import { ask, edit, findingsOf, read, say, sh, testDetector, times } from "../../../test/support/detector.js";
import { loops } from "./index.js";

const failing = (more) => sh("npm test", "FAIL cart\n1 failed", 1, more);
const turn = (...steps) => [ask(), steps, say()];
const denied = (command) => sh(command, "Permission denied", 1, { outcome: "denied" });
const polling = () => turn(times(8, () => sh("sleep 5 && ./status", "pending")));
const ERROR_LOOP = { category: "error_loop" };

testDetector(loops, {
  healthy: {
    "one retry": turn(failing(), failing()),
    "failures between different edits": turn(times(5, (n) => [edit("a.js", `v${n}`), failing()])),
    "failures between different commands": turn(times(4, (n) => [sh(`npm install p${n}`), failing()])),
    "the number of failures falls": turn(times(4, (n) => sh("npm test", `${9 - n} failed`, 1))),
    "a search that finds nothing": turn(times(3, () => sh("cd src && grep -r 'a|b' .", "", 1))),
    "a server is waited for": turn(times(4, () => [sh("curl localhost", "refused", 7), sh("sleep 2")])),
    "polling whose output moves": turn(times(8, (n) => sh("./status", `${n}0%`))),
    "polling with sleeps": polling(),
    "a read after each edit": turn(times(6, (n) => [edit("b.js", `v${n}`), read("a.js")])),
    "one run for each request": times(6, () => turn(failing())),
  },
  broken: {
    "only a time of day differs in what succeeds": [
      turn(times(6, (n) => sh("./report", `Start at 14:02:1${n}\nno rows`))),
      { category: "call_loop" },
    ],
    "only the free text differs": [turn(times(3, (n) => failing({ note: `try ${n}` }))), { ...ERROR_LOOP, repeats: 3 }],
    "only times and ids differ": [
      turn(times(3, (n) => sh("make", `10:0${n}:11 pid 40${n}: died in 1.${n}s`, 2))),
      ERROR_LOOP,
    ],
    "only a pid differs": [turn(times(3, (n) => sh("./serve", `serve[41${n}0]: address in use`, 1))), ERROR_LOOP],
    "only a wait or a limit differs": [
      turn(times(3, (n) => sh(`timeout ${n}0 make | tail -${n}5`, "Error: no rule", 2))),
      ERROR_LOOP,
    ],
    "a pipe hides the failure": [turn(times(3, () => sh("npm test | tail", "1 failed"))), ERROR_LOOP],
    "two failing calls alternate": [
      turn(times(3, () => [edit("a.js", "x", 1), failing()])),
      { ...ERROR_LOOP, calls: 2 },
    ],
    "one edit is made again between failures": [turn(times(3, () => [edit("a.js", "x"), failing()])), ERROR_LOOP],
    "a probe fails ten times": [turn(times(10, () => sh("sleep 1; curl localhost", "refused", 7))), ERROR_LOOP],
    "one file is read five times": [turn(times(5, () => read("a.js"))), { category: "call_loop" }],
    "many turns of polling follow a loop": [[turn(times(3, () => failing())), times(250, polling)], ERROR_LOOP],
    "a loop lies between two denials": [
      turn(
        denied("git push"),
        times(3, () => failing()),
        denied("rm -r /srv"),
      ),
      ERROR_LOOP,
    ],
  },
});

test("loops past the bound on examples are still counted", () => {
  const found = findingsOf(
    loops,
    times(230, (n) => turn(times(3, () => sh(`./step${n}`, "no", 1)))),
  );
  expect([found.length, found.at(-1).unlisted]).toEqual([200, 30]);
});
