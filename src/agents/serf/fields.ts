import { asNumber, asString } from "../../core/json.js";

/** How Go writes a time that was never set. */
export const UNSET_TIME = "0001-01-01T00:00:00Z";

/** A string that is left out when it is empty. */
export function optionalText(value: unknown): string | undefined {
  return asString(value) || undefined;
}

/** A number that is left out when it is 0. */
export function optionalNumber(value: unknown): number | undefined {
  return asNumber(value) || undefined;
}

export function optionalList<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
