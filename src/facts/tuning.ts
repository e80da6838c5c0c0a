/**
 * V8's flags for a long scan. They hold for the whole process, so only the CLI allows them. Each is a budget that V8
 * may find changed at any time. Beware of others: a new `--max-inlined-bytecode-size` crashes a compilation under way.
 */
export const tuning = { isAllowed: false };

const setFlags = (flags: string): void => process.getBuiltinModule("node:v8").setFlagsFromString(flags);

/**
 * A scan keeps every core busy, so optimising code that is hot only briefly takes a seventh of its time. A worker calls
 * this once its code is loaded, since other flags make V8 refuse a code cache.
 */
export function optimiseLate(): void {
  // The V8 of later Nodes has a cheaper compiler, and would print an error for the first flag.
  if (process.versions.v8.startsWith("11."))
    setFlags("--interrupt-budget=1000000 --max-inlined-bytecode-size-cumulative=0");
}

/** V8 lets the heap grow to four times what is in use, and a long scan would fill that with finished batches. */
export const collectEarly = (): void => setFlags("--heap-growing-percent=15");
