import type { Detector } from "../../core/detector.js";
import { incidentKind, WHOLE_SESSION } from "../../core/incident.js";
import { abbreviateHome } from "../../util/format.js";

const CONFIG = incidentKind(
  "config",
  {
    subject: ["settings.json", "the file, with line and column if known"],
    kind: ["syntax", "syntax, or dropped for a hook or server that the agent ignores in silence"],
    cause: ["a comma is missing", "what is wrong"],
  },
  { inSettings: true },
);

/** Settings that are broken now. No log shows them, since an agent skips them in silence. */
export const config: Detector = {
  name: "config",
  incidents: [CONFIG],
  inspect: (faults, _, { home }) =>
    faults.config.map(({ path, line, column, kind, cause }) => {
      const file = abbreviateHome(path, home);
      const subject = [file, line, column].filter(Boolean).join(":");
      return CONFIG.create({ subject, kind, cause }, WHOLE_SESSION, { identity: `${file} ${kind}` });
    }),
};
