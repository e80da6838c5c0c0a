import { oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import type { Location } from "./run.js";

export function renderLocation(location: Location, style: Style): string[] {
  const rows = Object.entries({
    agent: location.runtime,
    ref: location.transcript_ref,
    transcript: location.transcript_path,
    "api log": location.api_log_path,
    meta: location.meta_path,
    jobs: location.jobs_path,
    delegates: location.delegates_path,
    mutations: location.mutations_path,
    bucket: location.project_id,
  });
  return [
    style.bold(`session ${oneLine(location.session_id)}`),
    ...rows.flatMap(([label, value]) => (value ? `  ${`${label}:`.padEnd(12)}${oneLine(value)}` : [])),
  ];
}
