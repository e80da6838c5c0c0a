import type { SpendFacts } from "../core/facts.js";
import type { Heard } from "../core/fold.js";
import type { Session } from "../core/session.js";
import { childLinksFold } from "../figures/child-links.js";
import { profileFold } from "../figures/profile.js";
import { redactedData } from "../privacy/gate.js";
import { readSession } from "../sessions/read.js";
import { followTurn, newTurns } from "../work/turns.js";

type Handlers = Record<string, ((state: unknown, event: Heard) => void) | undefined>;

/** The quick reading of a session. It parses no command and runs no detector. */
export function readSpendFacts(session: Session): SpendFacts {
  const [profile, links, turns] = [profileFold.start(), childLinksFold.start(), newTurns()];
  function hear(event: Heard): void {
    (profileFold.on as Handlers)[event.kind]?.(profile, event);
    (childLinksFold.on as Handlers)[event.kind]?.(links, event);
  }
  const coverage = readSession(
    session,
    (event) => {
      followTurn(turns, event, hear);
      hear(event);
    },
    { spendOnly: true },
  );
  return {
    profile: profileFold.finish(profile),
    links: childLinksFold.finish(links),
    coverage: redactedData(coverage),
  };
}
