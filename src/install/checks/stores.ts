import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Listing } from "../../core/session.js";
import type { Measure } from "../../io/files.js";
import { isFolder, listFolder, measureFiles } from "../../io/files.js";
import { DAY_MS, formatBytes, isoTime, plural } from "../../util/format.js";

import { type ExaminedInstall, failure, type LayerCheck, lookAt } from "./check.js";

const MAX_DEPTH = 4;
const MAX_CRASHES_LISTED = 20;
const RECENT_CRASH_MS = 7 * DAY_MS;

function filesIn(folder: string, depth: number): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return !entry.isDirectory() ? path : depth < MAX_DEPTH ? filesIn(path, depth + 1) : [];
  });
}

function summary(items: readonly Omit<Measure, "stamp">[], noun: string): string {
  const bytes = items.reduce((sum, item) => sum + item.bytes, 0);
  const latest = items.reduce((time, item) => Math.max(time, item.modifiedAt), 0);
  return `${plural(items.length, noun)}, ${formatBytes(bytes)}, latest ${isoTime(latest)?.slice(0, 10)}`;
}

/** Counts, sizes and dates. No file is opened. */
export function checkStore(
  layer: "catalog" | "memory" | "crashes",
  { install, env, runtime }: ExaminedInstall,
): LayerCheck {
  const places = install.stores(env)[layer];
  if (!places) return { layer, status: "info", detail: `${runtime.title} has no known place for this` };
  const files = places
    .filter((place) => existsSync(place))
    .flatMap((place) => (isFolder(place) ? filesIn(place, 1) : place))
    .map((path) => ({ path, ...measureFiles([path]) }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  const [latest] = files;
  if (!latest) return { layer, status: layer === "crashes" ? "ok" : "info", detail: "none" };
  const detail = summary(files, "file");
  if (layer !== "crashes") return { layer, status: "ok", detail };
  const listed = files.slice(0, MAX_CRASHES_LISTED);
  return {
    layer,
    status: env.now - latest.modifiedAt < RECENT_CRASH_MS ? "warn" : "info",
    detail,
    next: install.ownCommands?.report,
    files: listed.map(({ path, bytes, modifiedAt }) => ({ path, bytes, modified_at: isoTime(modifiedAt) })),
  };
}

export function checkSessions({ sessions, unreadable: [first] }: Listing): LayerCheck {
  if (first?.outrun_by)
    return { layer: "sessions", status: "warn", detail: `${first.path}: ${first.error}`, next: "Update agent-doctor." };
  if (first) return failure("sessions", "medium", `${first.path}: ${first.error}`, lookAt(first.path));
  if (sessions.length === 0) return { layer: "sessions", status: "info", detail: "none" };
  return { layer: "sessions", status: "ok", detail: summary(sessions, "log") };
}
