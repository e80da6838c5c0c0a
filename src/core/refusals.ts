import type { ProviderError } from "./event.js";

/** The classes of error that the content of a request may cause. */
export const REFUSALS: readonly string[] = ["history", "bad_request", "other"];

/** False where the message names a cause such as the account, the model or the route. A repaired history cannot help then. */
export function mayBeAboutContent({ class: errorClass, reason, status }: ProviderError): boolean {
  if (errorClass === "history") return true;
  return reason === undefined ? status !== 404 : reason === "stored_message";
}

/** Equal for two errors that are the same refusal, whatever positions and ids they name. */
export function wordingOf({ status, message = "" }: ProviderError): string {
  return `${status} ${message.replace(/\w+/g, (word) => (/\d/.test(word) ? "#" : word))}`;
}
