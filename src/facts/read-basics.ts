import type { Basics } from "../core/facts.js";
import type { Heard } from "../core/fold.js";
import type { Session } from "../core/session.js";
import { childLinksFold } from "../figures/child-links.js";
import { profileFold } from "../figures/profile.js";
import { redactedData } from "../privacy/gate.js";
import { readSession } from "../sessions/read.js";
import { followTurn, newTurns } from "../work/turns.js";

type Handlers = Record<string, ((state: unknown, event: Heard) => void) | undefined>;

/** Reads a session with the same decoder as a full pass does, but parses no command and runs no detector. */
export function readBasics(session: Session): Basics {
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
