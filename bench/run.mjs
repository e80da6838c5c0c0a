// Measures speed and memory as ratios within one run.
// usage: npm run bench [-- PART...]      --quick leaves out `scale`, which needs 7 GB of stores
import { availableParallelism, cpus } from "node:os";
import { benchCodex, benchHistory, benchReadingOn, benchReview, benchScale, benchSerf } from "./generated.mjs";
import { benchHook, benchStatus } from "./live.mjs";
import { clearCache, printHeader } from "./measure.mjs";
import { benchPlumbing } from "./plumbing.mjs";
import { benchCodeburn, benchReal, benchUsage } from "./real.mjs";
import { MissingInput, realHome, store } from "./stores.mjs";

const PARTS = {
  history: () => benchHistory(store("claude", 1000, 500)),
  real: () => benchReal(realHome()),
  usage: () => benchUsage(realHome()),
  codeburn: () => benchCodeburn(realHome()),
  plumbing: () => benchPlumbing(realHome()),
  "reading-on": () => benchReadingOn(store("claude", 1, 200)),
  review: () => benchReview(store("claude", 1, 5)),
  codex: () => benchCodex(store("codex", 50, 500)),
  serf: () => benchSerf(store("serf", 1, 200)),
  scale: benchScale,
  hook: () => benchHook(store("claude", 1, 200)),
  status: () => benchStatus(store("claude", 1000, 500)),
  growth: () => import("./growth.mjs"),
};

const args = process.argv.slice(2);
const named = args.filter((arg) => arg !== "--quick");
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}"; there are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}
const chosen =
  named.length > 0 ? named : Object.keys(PARTS).filter((name) => name !== "scale" || !args.includes("--quick"));

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);
printHeader();
const skipped = [];
for (const name of chosen) {
  clearCache();
  try {
    await PARTS[name]();
  } catch (error) {
    if (!(error instanceof MissingInput)) throw error;
    skipped.push(`Skipped ${name}: ${error.message}`);
  }
}
if (skipped.length > 0) console.log(`\n${skipped.join("\n")}`);
