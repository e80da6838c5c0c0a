import { UsageError } from "../../core/errors.js";
import { SEVERITIES } from "../../core/finding.js";
import type { Invocation } from "../kit/command.js";
import { wantsQuotes } from "../kit/quotes.js";
import { MOST_IN_FULL } from "./digest-text.js";
import type { DiagnoseOptions } from "./run.js";

/** How much the flags ask to see. */
export function viewIn(invocation: Invocation): DiagnoseOptions {
  const { args, flags } = invocation;
  const isText = !flags.on("json") && (flags.text("format")?.toLowerCase() ?? "text") === "text";
  if (flags.on("brief") && flags.on("details")) throw new UsageError("give --brief or --details, but not both");
  if (flags.on("brief") && !isText && !flags.on("json")) throw new UsageError("--brief is for text and --json only");
  const digest = flags.on("brief") || (isText && args.length !== 1 && !flags.on("details"));
  return {
    digest,
    quoted: !wantsQuotes(invocation, isText) ? 0 : digest ? MOST_IN_FULL : Infinity,
    withoutSessions: !flags.on("json") || digest,
    severity: flags.choice("severity", SEVERITIES),
    categories: flags.items("category"),
  };
}
