import type { Event } from "../core/event.js";
import type { Incident } from "../core/incident.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import { commandId, firstCommandId } from "../figures/call-id.js";
import { eventsAt } from "../sessions/pointed.js";
import { type Occurrence, sessionOf } from "./occurrence.js";
import { signatureOf } from "./signature.js";

/** The migration of baselines from the first release, which knew hooks, chained commands and loops by other ids. */

/** The ids that the first release could have given to the incident because of this event. */
function firstIds(incident: Incident, event: Event): Partial<Incident> | undefined {
  const kind = INCIDENT_KINDS.get(incident.kind);
  if (kind?.firstIds) return kind.firstIds(incident, event);
  if (event.kind !== "tool_call") return undefined;
  const command = event.action.type === "shell" ? event.action.command : undefined;
  return command && commandId(command) === incident.subjectId ? { subjectId: firstCommandId(command) } : undefined;
}

/** Reads the incident's place in the log again, since facts do not keep what the earlier ids were made of. */
export function firstSignaturesOf(one: Occurrence): string[] {
  const { incident } = one;
  const session = sessionOf(one)?.session;
  if (!session || !incident) return [];
  if (incident.subjectId === undefined && !INCIDENT_KINDS.get(incident.kind)?.firstIds) return [];
  const { evidence = [] } = incident.parts?.[0] ?? incident.span;
  const events = evidence.flatMap((pointer) => eventsAt(session, pointer));
  const ids = events.flatMap(
    (event) => firstIds(incident, (event.kind === "tool_result" && event.call) || event) ?? [],
  );
  return ids.map((earlier) => signatureOf({ ...one, incident: { ...incident, ...earlier } }));
}
