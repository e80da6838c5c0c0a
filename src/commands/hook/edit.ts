import { asArray, asObject, type JsonObject, parseJson } from "../../core/json.js";
import { isOwnHook } from "../../install/own-hook.js";
import { jsonc } from "../../install/settings.js";

/** Edits of a settings file's text, which leave the rest of it as it is. */

const TIMEOUT_SECONDS = 10;

type KeyPath = (string | number)[];

const eventsIn = (text: string): JsonObject => asObject(asObject(parseJson(text)).hooks);

/** A value of undefined removes the key or item. */
function withValue(text: string, path: KeyPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
  return jsonc().applyEdits(text, jsonc().modify(text, path, value, { formattingOptions }));
}

interface OwnHandler {
  event: string;
  group: number;
  index: number;
  command: unknown;
}

export function ownHandlers(text: string): OwnHandler[] {
  return Object.entries(eventsIn(text)).flatMap(([event, groups]) =>
    asArray(groups).flatMap((one, group) =>
      asArray(asObject(one).hooks)
        .map((handler, index) => ({ event, group, index, command: asObject(handler).command }))
        .filter(({ command }) => isOwnHook(command)),
    ),
  );
}

/** A new group goes last, and one of ours is changed where it stands, so that no other hook moves. */
export function withHook(text: string, events: readonly string[], command: string): string {
  return events.reduce((edited, event) => {
    const own = ownHandlers(edited).find((handler) => handler.event === event);
    if (own?.command === command) return edited;
    if (own) return withValue(edited, ["hooks", event, own.group, "hooks", own.index, "command"], command);
    return withValue(edited, ["hooks", event, -1], { hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }] });
  }, text);
}

/** The largest part that holds nothing but this handler. */
function partToRemove(text: string, { event, group, index }: OwnHandler, keepPositions: boolean): KeyPath {
  const events = eventsIn(text);
  const groups = asArray(events[event]);
  const isShared = asArray(asObject(groups[group]).hooks).length > 1;
  if (isShared || (keepPositions && group < groups.length - 1)) return ["hooks", event, group, "hooks", index];
  if (groups.length > 1) return ["hooks", event, group];
  return Object.keys(events).length > 1 ? ["hooks", event] : ["hooks"];
}

/** `keepPositions` leaves an empty group before later ones, for an agent whose approvals go by position. */
export function withoutHook(text: string, keepPositions: boolean): string {
  return ownHandlers(text).reduceRight(
    (edited, handler) => withValue(edited, partToRemove(edited, handler, keepPositions), undefined),
    text,
  );
}
