import type { Invocation } from "./command.js";

/** Only the owner's own terminal gets conversation text unasked. `isForPeople` is false for JSON and the like. */
export function wantsQuotes({ flags, env }: Invocation, isForPeople = !flags.on("json")): boolean {
  const isCi = !["", "0", "false"].includes(env.vars.CI ?? "");
  return flags.on("quotes") || (isForPeople && !isCi && !flags.off("quotes"));
}
