import type { Event, ToolCall } from "../core/event.js";
import type { Incident } from "../core/incident.js";
import { isObject, toJsonText } from "../core/json.js";
import { commandId, doesWork } from "../figures/call-id.js";
import { eventsAt } from "../sessions/pointed.js";
import { digest } from "../util/digest.js";
import { type Occurrence, sessionOf } from "./occurrence.js";
import { signatureOf } from "./signature.js";

/** The migration of baselines from the first release, which knew hooks, chained commands and loops by other ids. */

const EXPLANATION = /^(?:description|justification|purpose|reason|rationale|explanation|intent|thought)$/;

const firstCommandId = (command: string): string => commandId(command, (step) => doesWork(step, true));

function firstLoopId({ id, name, input }: ToolCall): string {
  if (!isObject(input)) return digest(`${name} ${toJsonText(input, id)}`.slice(0, 4000));
  const fields = Object.keys(input).filter((field) => !EXPLANATION.test(field));
  const spelled = (value: unknown): string => (typeof value === "string" ? value : toJsonText(value, id));
  const key = name + fields.sort().reduce((text, field) => `${text}\0${field}\0${spelled(input[field])}`, "");
  return digest(key.slice(0, 4000));
}

/** The ids that the first release could have given to the incident because of this event. */
function firstIds({ kind, fields, subjectId, cases }: Incident, event: Event): Partial<Incident> | undefined {
  if (kind === "hook") {
    const isThisHook = event.kind === "hook" && cases?.includes(digest(event.name));
    return isThisHook ? { subjectId: firstCommandId(event.name) } : undefined;
  }
  if (event.kind !== "tool_call") return undefined;
  if (kind === "loop") return event.name === fields.tool ? { identity: firstLoopId(event) } : undefined;
  const command = event.action.type === "shell" ? event.action.command : undefined;
  return command && commandId(command) === subjectId ? { subjectId: firstCommandId(command) } : undefined;
}

/** Reads the incident's place in the log again, since facts do not keep what the earlier ids were made of. */
export function firstSignaturesOf(one: Occurrence): string[] {
  const { incident } = one;
  const session = sessionOf(one)?.session;
  if (!session || !incident || !(incident.subjectId !== undefined || incident.kind === "loop")) return [];
  const { evidence = [] } = incident.parts?.[0] ?? incident.span;
  const events = evidence.flatMap((pointer) => eventsAt(session, pointer));
  const ids = events.flatMap(
    (event) => firstIds(incident, (event.kind === "tool_result" && event.call) || event) ?? [],
  );
  return ids.map((earlier) => signatureOf({ ...one, incident: { ...incident, ...earlier } }));
}
