import { writtenLines } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes } from "../../util/format.js";
import type { BundleResult } from "./run.js";

export function renderBundle({ path, bytes, files, redactions }: BundleResult, style: Style): string[] {
  const names = files.map((file) => file.name).join(", ");
  return writtenLines(`Wrote ${path} (${formatBytes(bytes)}): ${names}.`, redactions, style);
}
