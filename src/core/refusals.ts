import type { ProviderError } from "./event.js";

/** The classes of error that the content of a request may cause. */
export const REFUSALS: readonly string[] = ["history", "bad_request", "other"];

/** Equal for two errors that are the same refusal, whatever positions and ids they name. */
export function wordingOf({ status, message = "" }: ProviderError): string {
  return `${status} ${message.replace(/\w+/g, (word) => (/\d/.test(word) ? "#" : word))}`;
}
