import type { Environment } from "../../core/environment.js";
import { isPresent } from "../../io/files.js";
import { ownPrices, ownPricesPath } from "../../prices/own-prices.js";
import type { LayerCheck } from "./check.js";

/** Whether the user's own prices can be used. The hook and the status line have no place for a warning, so this tells. */
export async function checkPrices(env: Environment): Promise<LayerCheck | undefined> {
  const path = ownPricesPath(env);
  if (!isPresent(path)) return undefined;
  const { warning } = await ownPrices(env);
  if (warning === undefined) return { layer: "prices", status: "ok", detail: `${path} is valid`, path };
  return { layer: "prices", status: "warn", detail: warning, next: "Correct the file, or remove it.", path };
}
