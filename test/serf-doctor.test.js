import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { FIXTURES, filesUnder, homeWith, put, run, tempDir, truthOf } from "./support/cli.js";

const CASES = fs
  .readFileSync(path.join(FIXTURES, "serf/cases.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** One case for each command, set of flags and exit code in each scenario, of one era where both have it. */
function sample() {
  const shape = ({ name, args, exit }) => [
    name.replace(/^\w+-|\/.*/g, "").replace(/^(?!ok-tree|tree-oddities).*/, exit ? "$&" : ""),
    args.filter((word, index) => index === 0 || word.startsWith("-")),
    exit,
  ];
  return [...new Map(CASES.map((each) => [String(shape(each)), each])).values()];
}

/** The Go tool writes null for an empty list. */
function withEmptyLists(expected, actual) {
  if (expected === null) return Array.isArray(actual) ? [] : null;
  if (Array.isArray(expected)) return expected.map((item, index) => withEmptyLists(item, actual?.[index]));
  if (typeof expected !== "object") return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, item]) => [key, withEmptyLists(item, actual?.[key])]));
}

function stateRootOf(scenario) {
  const home = homeWith(`serf/${scenario}`);
  for (const meta of filesUnder(home).filter((file) => file.endsWith(".meta.json"))) {
    const updated = new Date(JSON.parse(fs.readFileSync(meta, "utf8")).updated_at);
    fs.utimesSync(meta.replace(".meta.json", ".transcript.jsonl"), updated, updated);
  }
  return path.join(home, ".local/state");
}

describe("the answers of the Go tool", () => {
  test.each(sample())("$name", async ({ name, era, args: [command, ...rest], exit, json }) => {
    const root = stateRootOf(name.split("/")[0]);
    const { status, stdout, stderr } = await run(tempDir(), [command, ...rest, "--state-dir", root], {
      bin: `${era}-doctor`,
    });
    expect(status, stderr).toBe(exit);
    if (json === undefined) return expect(stderr).toMatch(new RegExp(`^${era}-doctor: (?!internal error)`));
    const actual = JSON.parse(stdout.replaceAll(root, "$STATE").replace(/\d{4}-W\d\d/g, "$WEEK"));
    expect(actual).toMatchObject(withEmptyLists(json, actual));
  });
});

describe("as a stand-in", () => {
  const { session } = truthOf("serf/evener-ok-basic");
  const bin = "evener-doctor";

  test.each([
    [["locate", "--json=false", session], 0, /^session /],
    [["locate", "-json=T", "--", session], 0, /^\{/],
    [["tree", session, "-depth", "-1"], 0, /→ proj:/],
    [["transcript", session, "--range", "nonsense"], 0, /turns_rendered=24/],
    [["sessions", "--since", "0"], 0, /sessions=1/],
    [["apilog", "-h"], 0, /--cache-spikes/],
    [["tree", session, "--depth", "deep"], 2, /not a whole number/],
    [["locate", session, "--json=maybe"], 2, /invalid boolean/],
    [["transcript", session, "--range"], 2, /needs an argument/],
    [["sessions", "--since", "7d"], 1, /not a duration/],
    [["locate", session.slice(0, 8)], 1, /not found/],
  ])("%j exits %i", async (args, status, output) => {
    const result = await run(homeWith("serf/evener-ok-basic"), args, { bin });
    expect(result.status).toBe(status);
    expect(result.stdout + result.stderr).toMatch(output);
  });

  test("it looks at its own era first, and at no other agent", async () => {
    const home = homeWith("serf/evener-ok-basic", "serf/serf-ok-basic", "codex/ok-fork");
    const idsSeenBy = async (name) =>
      JSON.parse((await run(home, ["sessions", "--json"], { bin: name })).stdout).sessions.map((row) => row.session_id);
    expect(await idsSeenBy("evener-doctor")).toEqual([session]);
    expect(await idsSeenBy("serf-doctor")).toEqual([truthOf("serf/serf-ok-basic").session]);
    fs.rmSync(path.join(home, ".local/state/serf"), { recursive: true });
    expect(await idsSeenBy("serf-doctor")).toEqual([session]);
  });

  test("its state variable outranks XDG_STATE_HOME", async () => {
    const env = { EVENER_STATE_DIR: stateRootOf("evener-ok-basic"), XDG_STATE_HOME: tempDir() };
    expect((await run(tempDir(), ["locate", session], { bin, env })).stdout).toContain(env.EVENER_STATE_DIR);
  });

  test("a corrupt jobs file is an error to it, and a note to agent-doctor", async () => {
    const home = homeWith("serf/evener-ok-jobs");
    const id = truthOf("serf/evener-ok-jobs").session;
    const jobs = filesUnder(home).find((file) => file.endsWith("jobs.jsonl"));
    put(jobs, `garbage\n${fs.readFileSync(jobs, "utf8")}`);
    expect(await run(home, ["jobs", id], { bin })).toMatchObject({ status: 1, stderr: expect.stringContaining(jobs) });
    expect((await run(home, ["jobs", id])).stdout).toMatch(/stopped: run_timeout.*line 1 \(byte 0\) was not read/s);
  });
});
