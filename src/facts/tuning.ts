/**
 * A scan keeps every core busy, so V8's optimising compiler takes its time from the scan: over a third of it, mostly
 * on code that is not hot for long enough to pay back. The flags hold for the whole process, so only the CLI asks.
 */
export const tuning = { isAllowed: false };

/** Optimise late, and inline only small functions. */
const FOR_NODE_20 = "--interrupt-budget=1000000 --max-inlined-bytecode-size=60";

/** A worker calls it once its code is loaded, since other flags make V8 refuse a code cache. */
export function tuneForScan(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // Later versions than Node 20's have a cheaper compiler, and would print an error for a flag that they lack.
  setFlagsFromString(process.versions.v8.startsWith("11.") ? FOR_NODE_20 : "--no-turbo-inlining");
}

/** V8 lets the heap grow to four times what is in use, and a long scan would fill that with finished batches. */
export function collectEarly(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=20");
}
