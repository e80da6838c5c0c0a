import { collectorOf, sinkFor } from "../core/collector.js";
import type { SpendFacts } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { childLinksFold } from "../figures/child-links.js";
import { profileFold } from "../figures/profile.js";
import { redactedData } from "../privacy/gate.js";
import { readSession } from "../sessions/read.js";
import { followTurn, newTurns } from "../work/turns.js";

/** The quick reading of a session. It parses no command and runs no detector. */
export function readSpendFacts(session: Session): SpendFacts {
  const [profile, links, turns] = [collectorOf(profileFold), collectorOf(childLinksFold), newTurns()];
  const hear = sinkFor([profile, links]);
  const coverage = readSession(
    session,
    (event) => {
      followTurn(turns, event, hear);
      hear(event);
    },
    { spendOnly: true },
  );
  return {
    profile: profile.finish(),
    links: links.finish(),
    coverage: redactedData(coverage),
  };
}
