import { asArray, asObject, type JsonObject, parseJson } from "../../core/json.js";
import { isOnlyOwnHook, runsOwnHook } from "../../install/own-hook/command.js";
import { type KeyPath, nodeAt, withLast, without, withValue } from "../../install/settings/json-text.js";

/** Edits of a settings file's text, which leave the rest of it as it is. */

const TIMEOUT_SECONDS = 10;

const eventsIn = (text: string): JsonObject => asObject(asObject(parseJson(text)).hooks);

interface Handler {
  event: string;
  group: number;
  index: number;
  command: unknown;
  /** The user wrote the command around our hook, so only they may change it. */
  isUsers: boolean;
}

/** The handlers that run our hook. */
export function handlersIn(text: string): Handler[] {
  return Object.entries(eventsIn(text)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((one, group) =>
      asArray(asObject(one).hooks).flatMap((handler, index) => {
        const { command } = asObject(handler);
        return runsOwnHook(command) ? { event, group, index, command, isUsers: !isOnlyOwnHook(command) } : [];
      }),
    ),
  );
}

/** A new group goes last, so that no other hook moves. */
function withGroup(text: string, event: string, command: string): string {
  const group = { hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] };
  const [root, events, groups] = [[], ["hooks"], ["hooks", event]].map((path) => nodeAt(text, path));
  if (groups) return withLast(text, groups, group);
  if (events) return withLast(text, events, [group], event);
  return root ? withLast(text, root, { [event]: [group] }, "hooks") : text;
}

/** `commands` holds our hook's line for each event. A line of ours that is there is changed where it stands. */
export function withHook(text: string, commands: ReadonlyMap<string, string>): string {
  return [...commands].reduce((edited, [event, command]) => {
    const present = handlersIn(edited).filter((handler) => handler.event === event);
    if (present.length === 0) return withGroup(edited, event, command);
    return present
      .filter((handler) => !handler.isUsers && handler.command !== command)
      .reduce(
        (so, { group, index }) => withValue(so, ["hooks", event, group, "hooks", index, "command"], command),
        edited,
      );
  }, text);
}

/** The largest part that holds nothing but this handler. */
function partToRemove(text: string, { event, group, index }: Handler, keepPositions: boolean): KeyPath {
  const events = eventsIn(text);
  const groups = asArray(events[event]);
  const isShared = asArray(asObject(groups[group]).hooks).length > 1;
  if (isShared || (keepPositions && group < groups.length - 1)) return ["hooks", event, group, "hooks", index];
  if (groups.length > 1) return ["hooks", event, group];
  return Object.keys(events).length > 1 ? ["hooks", event] : ["hooks"];
}

/** `keepPositions` leaves an empty group before later ones, for an agent whose approvals go by position. */
export function withoutHook(text: string, keepPositions: boolean): string {
  return handlersIn(text)
    .filter(({ isUsers }) => !isUsers)
    .reduceRight((edited, handler) => without(edited, partToRemove(edited, handler, keepPositions)), text);
}
