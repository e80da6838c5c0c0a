import { call, edit, event, sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { contextWaste } from "./index.js";

const sized = (cached, input = 500) => ({ usage: { input, cached } });
const work = (count, size) => times(count, (n) => sh(`ls ${n}`, "a", 0, sized(size)));
const growing = (count, step) => times(count, (n) => sh(`ls ${n}`, "a", 0, sized(20_000 + n * step, step)));
const uncached = (count, more) => times(count, (n) => sh(`ls ${n}`, "a", 0, { ...sized(0, 50_000 + n), ...more }));
const server = (name, length) => ({ kind: "mcp", name, length, tools: 1 });
const defined = (...parts) => event("prompt_parts", { parts, replace: "tools" });
const skills = event("prompt_parts", {
  parts: times(60, (n) => ({ kind: "skills", name: `skill-${n}`, length: 1000 })),
});
const big = sized(150_000);
const poll = (more) => call("write_stdin", { type: "wait" }, { outcome: "running", ...big, ...more });
const status = sh("gh pr checks", "pending", 0, big);

testDetector(contextWaste, {
  healthy: {
    "a large server that is called": turn(
      "Go",
      defined(server("wiki", 200_000)),
      call("mcp__wiki__find", { type: "mcp", server: "wiki" }, sized(70_000)),
      work(20, 70_000),
    ),
    "deferred tools": turn("Go", event("prompt_parts", { parts: [server("wiki", 4000)] }), work(50, 30_000)),
    "skills whose files are read": turn(
      "Go",
      skills,
      times(30, (n) => sh(`cat /skills/skill-${n}/SKILL.md`, "a", 0, sized(40_000))),
      work(60, 40_000),
    ),
    "a session that stays near the usual window": turn("Go", growing(200, 1000)),
    "a session that ends as soon as it is large": turn("Go", growing(6, 60_000)),
    "requests too far apart for a cache": turn("Go", uncached(20, { pause: 600 })),
    "a poll every five minutes": turn(
      "Go",
      times(20, () => poll({ takes: 300 })),
    ),
    "typing into a running command": turn(
      "Go",
      times(20, (n) => poll({ input: { chars: `${n}\n` } })),
    ),
    "a check that sleeps, between edits": turn(
      "Go",
      times(20, (n) => [edit("a.js", `${n}`), sh("sleep 1; curl localhost", "no", 0, big)]),
    ),
  },
  broken: {
    "servers that are never called": [
      turn("Go", defined(server("wiki", 120_000), server("mail", 80_000)), work(20, 70_000)),
      { severity: "medium", what: "mcp_tools", count: 2, tokens: 50_000, largest: "wiki" },
    ],
    "a server that is a small part of the spend": [
      turn("Go", defined(server("wiki", 44_000)), work(50, 150_000)),
      { severity: "low", what: "mcp_tools" },
    ],
    "skills that are never used": [turn("Go", skills, work(100, 40_000)), { what: "skills", tokens: 13_000 }],
    "no caching": [turn("Go", uncached(20)), { severity: "medium", state: "zero", requests: 19 }],
    "a session far past a useful size": [turn("Go", growing(500, 1000)), { severity: "medium", peak: 520_000 }],
    "short waits for a job": [
      turn(
        "Go",
        times(20, () => poll()),
      ),
      { severity: "medium", polls: 20 },
    ],
    "one command that sleeps and looks": [
      turn(
        "Go",
        times(20, (n) => sh(`sleep ${n + 1}; gh pr checks`, "pending", 0, big)),
      ),
      { polls: 19 },
    ],
    "sleeping and looking in turn": [
      turn(
        "Go",
        times(10, () => [sh("sleep 20", "", 0, big), status]),
      ),
      { polls: 18 },
    ],
  },
});
