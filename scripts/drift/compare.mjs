// Reads fresh recordings with the built program, and says where it departs from the mock's ledger.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** Whatever was not understood in one home, which the counts alone may not show. */
function gapsIn(home) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["dist/agent-doctor.js", "diagnose", "--all", "--json", "--no-cache"],
    { env: { HOME: home, XDG_CACHE_HOME: `${home}.cache` }, encoding: "utf8", maxBuffer: 2 ** 28 },
  );
  if (status !== 0) return [`diagnose exited ${status}: ${stderr.trim()}`];
  const { sessions, unreadable } = JSON.parse(stdout);
  return [
    ...unreadable.map(({ error }) => `not read: ${error}`),
    ...sessions.flatMap(({ coverage }) => [
      ...Object.entries(coverage.unknown_kinds).map(([kind, count]) => `unknown kind ${kind} (${count})`),
      ...coverage.corrupt_lines.map(({ cause }) => `taken for corrupt: ${cause}`),
    ]),
  ];
}

/** One line for each fault. A scenario that was not recorded is one. */
export function faultsIn(corpus, scenarios, tools) {
  const recorded = scenarios.filter((name) => existsSync(join(corpus, name, "truth.json")));
  const faults = [
    ...scenarios.filter((name) => !recorded.includes(name)).map((name) => `${name}: could not be recorded`),
    ...recorded.flatMap((name) => gapsIn(join(corpus, name, "home")).map((gap) => `${name}: ${gap}`)),
  ];
  if (recorded.length === 0) return faults;
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(tools, "conformance.mjs"), "--facts", corpus], {
    encoding: "utf8",
  });
  const wrong = [...stdout.matchAll(/^FAIL [^/]+\/(.+)/gm)].map(([, fault]) => fault);
  if (status !== 0 && wrong.length === 0) wrong.push(`the counts could not be compared: ${stderr.trim()}`);
  return [...faults, ...wrong];
}
