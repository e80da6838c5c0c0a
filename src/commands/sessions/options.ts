import { UsageError } from "../../core/errors.js";
import type { Flags } from "../kit/flags.js";
import type { ListingOptions } from "./listing.js";

export const LISTING_OPTIONS = [
  ["--since <time>", "only those active since then: a duration or a date"],
  ["--bucket <name>", "only those of one project folder"],
  ["--all", "those of every project folder (the default)"],
  ["--limit <n>", "only the newest n"],
] as const;

export function listingOptionsIn(flags: Flags): ListingOptions {
  const options = { since: flags.text("since"), bucket: flags.text("bucket"), limit: flags.integer("limit", 1) };
  if (options.bucket && flags.on("all")) throw new UsageError("--bucket and --all exclude each other");
  return options;
}
