// Speed and memory on the generated stores. The answers are checked against the planted truth.
import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { appendCall, logsIn, TEN_KB, whileGrowing } from "./growing.mjs";
import { clearCache, doctor, node, race, ratio, report, run } from "./measure.mjs";
import { ccusage } from "./peers.mjs";
import { assertPlantedTruth, store } from "./stores.mjs";

const loop = (...paths) => node(resolve("bench/loop.mjs"), ...paths);

function checkAnswers(generated) {
  clearCache();
  for (const _ of ["cold", "warm"])
    assertPlantedTruth(generated, run(doctor("diagnose", "--all", "--json"), generated.home).stdout);
}

function peakMemory(work, generated) {
  clearCache();
  const [program, ...args] = doctor("diagnose", "--all", "--json");
  const { ms, stdout, stderr } = run(
    [program, "--import", resolve("bench/report-memory.mjs"), ...args],
    generated.home,
  );
  assertPlantedTruth(generated, stdout);
  const peaks = [...stderr.matchAll(/peak-rss-kb (\d+)/g)].map(([, kb]) => Number(kb));
  report(`peak memory, ${work}`, (Math.max(...peaks) * 1024) / 1e6, 400, " MB", `${ms.toFixed(0)} ms`);
  return ms;
}

export function benchHistory(claude) {
  const { home } = claude;
  const all = doctor("diagnose", "--all");
  const floor = node(resolve("bench/floor.mjs"), home);
  const [cold, peer, plain, parsing] = race(5, home, [all, ccusage(), loop(home), floor], clearCache);
  ratio("cold `diagnose --all` / ccusage", cold, peer, 4);
  ratio("cold `diagnose --all` / a plain loop of `JSON.parse`", cold, plain);
  ratio("parsing alone, on two threads / ccusage", parsing, peer);
  checkAnswers(claude);
  const [warm, version, bare] = race(20, home, [all, doctor("--version"), node("-e", "0")]);
  ratio("warm `diagnose --all` / `node -e 0`", warm, bare, 6);
  ratio("`--version` / `node -e 0`", version, bare, 1.5);

  const largest = logsIn(home)
    .sort((a, b) => statSync(b).size - statSync(a).size)
    .slice(0, 3);
  whileGrowing(largest, () => {
    let round = 0;
    const grow = () => largest.map((log) => appendCall(log, `grown${round++}`, `ls part${round}`, TEN_KB, false));
    const [everyday, whole] = race(8, home, [all, ccusage()], grow);
    ratio("warm, with the three largest sessions grown / ccusage", everyday, whole, 0.3);
    grow();
    const { reading } = JSON.parse(run(doctor("diagnose", "--all", "--json"), home).stdout);
    report("sessions read then", reading.read, 3, "", `${reading.cached} from the cache`);
  });
}

export function benchReadingOn({ home }) {
  const [log] = logsIn(home);
  whileGrowing([log], () => {
    let round = 0;
    const grow = () => appendCall(log, `more${round++}`, `ls part${round}`, TEN_KB, false);
    const [ours, bare] = race(15, home, [doctor("diagnose", basename(log, ".jsonl")), node("-e", "0")], grow);
    ratio("`diagnose <id>` after 10 kB were added to a 200 MB log / `node -e 0`", ours, bare, 6);
  });
}

export function benchReview({ home }) {
  const [ours, bare] = race(
    15,
    home,
    [doctor("review", basename(logsIn(home)[0], ".jsonl")), node("-e", "0")],
    clearCache,
  );
  ratio("cold `review` of a 5 MB session / `node -e 0`", ours, bare, 10);
}

export function benchCodex(codex) {
  checkAnswers(codex);
  const [ours, plain] = race(3, codex.home, [doctor("diagnose", "--all"), loop(codex.home)], clearCache);
  ratio("cold `diagnose --all` on Codex / the loop", ours, plain, 0.35);
}

export function benchSerf({ home }) {
  const logs = readdirSync(home, { recursive: true }).map((name) => join(home, name));
  for (const [command, suffix] of [
    ["transcript", ".transcript.jsonl"],
    ["apilog", ".api.jsonl"],
  ]) {
    const log = logs.find((path) => path.endsWith(suffix));
    const id = log.slice(-suffix.length - 22, -suffix.length);
    const [ours, plain] = race(5, home, [doctor(command, id, "--health", "--state-dir", home), loop(log)]);
    ratio(`\`${command} --health\` on serf / the loop on that file`, ours, plain, 0.7);
  }
}

export function benchScale() {
  const [coldMs] = race(3, store("claude", 1000, 500).home, [doctor("diagnose", "--all")], clearCache);
  const large = store("claude", 10_000, 5000);
  const [located, bare] = race(20, large.home, [
    doctor("locate", large.truth.errorLoops[0].sessionId),
    node("-e", "0"),
  ]);
  ratio("`locate` among 10,000 / `node -e 0`", located, bare, 3);
  peakMemory("one 2 GB log", store("claude", 1, 2000));
  peakMemory("a 5 GB store", large);
  ratio(
    "ten times the sessions and bytes",
    race(2, large.home, [doctor("diagnose", "--all")], clearCache)[0],
    coldMs,
    11,
  );
}
