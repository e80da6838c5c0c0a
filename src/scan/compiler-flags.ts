import { setFlagsFromString } from "node:v8";

/**
 * A scan keeps every core busy for seconds, so V8's optimising compiler takes its time from the scan itself: a
 * quarter of it, mostly on inlining that does not pay back. The flags hold for the whole process.
 */
export function compileCheaply(on: boolean): void {
  setFlagsFromString(on ? "--no-turbo-inlining" : "--turbo-inlining");
  setFlagsFromString(on ? "--no-turbo-inline-array-builtins" : "--turbo-inline-array-builtins");
  setFlagsFromString(on ? "--always-sparkplug" : "--no-always-sparkplug");
}
