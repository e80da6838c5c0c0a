import { reasonOf } from "./error-reasons.js";
import type { ProviderError } from "./event.js";

/** The classes of error that the content of a request may cause. */
export const REFUSALS: readonly string[] = ["history", "bad_request", "other"];

/** False where the message puts the cause in the account, the model or the route. A repaired history cannot help then. */
export function mayBeAboutContent(error: ProviderError): boolean {
  return error.class === "history" || [null, "stored_message", "content"].includes(reasonOf(error));
}

/** Equal for two errors that are the same refusal, whatever positions and ids they name. */
export function wordingOf({ status, message = "" }: ProviderError): string {
  return `${status} ${message.replace(/\w+/g, (word) => (/\d/.test(word) ? "#" : word))}`;
}
