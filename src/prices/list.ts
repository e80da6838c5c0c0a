import { statSync } from "node:fs";
import { createRequire } from "node:module";
import type { Service } from "../core/ledger.js";
import { LOCAL_PROVIDERS } from "../core/tokens.js";
import type { Cache } from "../facts/cache.js";
import { priceInEntry } from "./list-entry.js";
import { isBedrockName, makersName, plainName } from "./model-names.js";
import type { Price } from "./price.js";

export interface Listed {
  price?: Price;
  /** The list has this model only at another provider than the one that served it. */
  elsewhere?: boolean;
}

const FREE: Price = { periods: [{ steps: [{ above: 0, input: 0, output: 0 }] }], multiples: { fast: 1, flex: 1 } };
/** The agents' names for providers that the list knows by another. */
const PROVIDER_IDS = new Map([
  ["azure-openai-responses", "azure"],
  ["fireworks-ai", "fireworks"],
  ["google-vertex-anthropic", "google"],
  ["togetherai", "together"],
]);

type Place = readonly [provider: string | undefined, model: string];

/** Where to look, best first. Claude Code and Codex name their own maker as the provider, so a gateway's spelling wins. */
function placesOf(model: string, provider: string | undefined): { own: Place[]; others: Place[] } {
  const [first = "", ...rest] = model.split("/");
  const byProvider: Place[] = provider === undefined ? [] : [[provider, model]];
  const byName: Place[] = [model, makersName(model), plainName(model)].map((name) => [undefined, name]);
  if (isBedrockName(model)) return { own: [["aws", rest.at(-1) ?? model]], others: byName.slice(1) };
  if (rest.length === 0) return { own: byProvider, others: byName };
  // OpenRouter takes a way of routing after a colon: `openai/gpt-5:nitro`.
  const atOpenRouter = [model, model.replace(/:[a-z]{1,12}$/, "")].map((name): Place => ["openrouter", name]);
  return { own: byProvider, others: [...atOpenRouter, [first, rest.join("/")], ...byName] };
}

async function lookUp(model: string, logged = ""): Promise<Listed> {
  if (LOCAL_PROVIDERS.test(logged)) return {};
  if (model.endsWith(":free")) return { price: FREE };
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = logged ? findProvider({ providerId: PROVIDER_IDS.get(logged) ?? logged })?.id : undefined;
  const firstPrice = (places: Place[]): Price | undefined =>
    places.flatMap(([providerId, name]) => {
      const entry = calcPrice({}, name, { providerId })?.model;
      return (entry && priceInEntry(entry)) ?? [];
    })[0];
  const { own, others } = placesOf(model, provider);
  const price = firstPrice(own);
  return price ? { price } : { price: firstPrice(others), elsewhere: own.length > 0 || logged !== "" };
}

/** A scan asks once for each family of sessions. */
const lookedUp = new Map<string, Listed>();
let installed: string | undefined;

/** The list can be updated apart from this program, and its cached answers then no longer count. */
function installedList(): string {
  const { size, ctimeMs } = statSync(createRequire(import.meta.url).resolve("@pydantic/genai-prices"));
  return `${size} ${ctimeMs}`;
}

/** A model's list price at a provider, for all times. The list is slow to load, so its answers are cached. */
export async function listedPrice({ model, provider }: Service, cache: Cache | undefined): Promise<Listed> {
  if (model === undefined) return {};
  const name = `price of ${JSON.stringify([model, provider])}`;
  installed ??= installedList();
  const cached = cache?.get(name, installed);
  const listed: Listed =
    lookedUp.get(name) ?? (cached ? JSON.parse(new TextDecoder().decode(cached)) : await lookUp(model, provider));
  lookedUp.set(name, listed);
  if (!cached) cache?.set(name, installed, Buffer.from(JSON.stringify(listed)));
  return listed;
}
