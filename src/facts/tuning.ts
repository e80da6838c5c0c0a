/**
 * A scan keeps every core busy, so V8's optimising compiler takes its time from the scan: over a third of it, mostly
 * on code that is not hot for long enough to pay back. The flags hold for the whole process, so only the CLI asks.
 */
export const tuning = { isAllowed: false };

/** A worker calls it once its code is loaded, since other flags make V8 refuse a code cache. */
export function tuneForScan(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--no-turbo-inlining");
  // This flag is worth a fifth of a scan on Node 20. Later versions have a cheaper compiler, and would print an error.
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=500000");
}
