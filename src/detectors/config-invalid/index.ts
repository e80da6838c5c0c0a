import type { Detector } from "../../core/detector.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import type { ConfigFault } from "../../core/install.js";
import { WHOLE_SESSION } from "../../core/place.js";
import { digest } from "../../util/digest.js";
import { abbreviateHome } from "../../util/format.js";
import { isOlder } from "../../util/versions.js";

const CONFIG = incidentKind(
  "config",
  {
    subject: ["settings.json", "the file, with line and column if known"],
    kind: [
      "syntax",
      "syntax; refused, voided or dropped if the agent will not start, ignores the file or ignores one setting; never_fires; overrides_login",
    ],
    cause: ["a comma is missing", "what is wrong"],
    remedy: ["Remove it.", "what to do, where the cause does not say"],
  },
  { inSettings: true },
);

function incidentOf({ path, line, column, kind, cause, remedy }: ConfigFault, home: string): Incident {
  const file = abbreviateHome(path, home);
  const subject = [file, line, column].filter(Boolean).join(":");
  return CONFIG.create({ subject, kind, cause, remedy: remedy ?? null }, WHOLE_SESSION, {
    identity: `${file} ${kind}`,
    cases: kind === "syntax" ? [] : [digest(cause)],
  });
}

const endedOnAccount = ({ facts }: DiagnosedSession): boolean =>
  facts.incidents.some((incident) => incident.endedOnAccount);

/** Settings that are broken now. No log shows them, since an agent skips them in silence. */
export const configInvalid: Detector = {
  name: "config-invalid",
  incidents: [CONFIG],
  categories: { config_invalid: { part: "settings" } },
  inspect({ config: faults, routeIn }, members, { home }) {
    // No program is asked for its version here, so the sessions speak for it.
    const isNotYet = (since: string | undefined): boolean =>
      members.length > 0 && members.every(({ facts }) => isOlder(facts.profile.version, since));
    const found = faults.filter(({ since }) => !isNotYet(since)).map((fault) => incidentOf(fault, home));
    const overridesLogin = members.some(endedOnAccount) && routeIn?.(undefined).overridesLogin;
    if (!overridesLogin) return found;
    const fields = { subject: overridesLogin, kind: "overrides_login", cause: "it overrides the login", remedy: null };
    return [...found, CONFIG.create(fields, WHOLE_SESSION, { identity: overridesLogin })];
  },
};
