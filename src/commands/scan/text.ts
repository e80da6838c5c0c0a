import { wrapWithPaths } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { ScanResult } from "./run.js";

export function renderScan({ path, rows }: ScanResult, style: Style): string[] {
  const counts = [plural(rows.session, "session"), plural(rows.finding, "finding"), plural(rows.error, "error row")];
  return wrapWithPaths(`Wrote ${path}: ${counts.join(", ")}.`, style, "");
}
