import { setFlagsFromString } from "node:v8";

/**
 * A scan keeps every core busy for seconds, so V8's optimising compiler takes its time from the scan itself: a
 * quarter of it, mostly on inlining that does not pay back. And by default each thread's heap grows to four times
 * what is alive in it. The flags hold for the whole process.
 */
export function tuneForScan(on: boolean): void {
  setFlagsFromString(on ? "--no-turbo-inlining" : "--turbo-inlining");
  setFlagsFromString(on ? "--no-turbo-inline-array-builtins" : "--turbo-inline-array-builtins");
  setFlagsFromString(on ? "--always-sparkplug" : "--no-always-sparkplug");
  setFlagsFromString(`--heap-growing-percent=${on ? 100 : 0}`);
}
