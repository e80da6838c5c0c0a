import { join } from "node:path";
import type { Environment } from "../core/environment.js";
import { FileError } from "../core/errors.js";
import { isObject, type JsonObject } from "../core/json.js";
import { xdgFolder } from "../io/environment.js";
import { isPresent, readText } from "../io/files.js";
import { getOrAdd } from "../util/collections.js";
import { isSameModel, makersName, namesGateway, plainName } from "./model-names.js";
import type { Rates } from "./price.js";

export type OwnPrice = Rates & { fast?: number };

export interface OwnPrices {
  /** Null where the user may have set a price that cannot be used. No other price may then stand in for it. */
  of(model: string): OwnPrice | null | undefined;
  /** What is wrong with the file, and what that costs. */
  warning?: string;
}

const KEYS = ["input", "output", "cache_read", "cache_write", "cache_write_1h", "fast"];
const FAULTS_SHOWN = 3;

export const ownPricesPath = (env: Environment): string =>
  join(xdgFolder(env, "XDG_CONFIG_HOME"), "agent-doctor", "prices.json");

function faultIn(rates: unknown): string | undefined {
  if (!isObject(rates)) return 'it must be an object such as {"input": 3, "output": 15}';
  const unknown = Object.keys(rates).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) return `"${unknown}" is not one of ${KEYS.join(", ")}`;
  const isRate = (value: unknown): boolean => typeof value === "number" && value >= 0 && value < Infinity;
  const wrong = ["input", "output", ...Object.keys(rates)].find((key) => !isRate(rates[key]));
  return wrong && `"${wrong}" must be a number from 0, without quotes`;
}

/** It throws a FileError where the file does not tell which models it is about. */
async function readEntries(path: string): Promise<JsonObject> {
  const refuse = (cause: string): FileError => new FileError("read", path, cause);
  const text = readText(path);
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: { error: number; offset: number; length: number }[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    throw refuse(`it is not valid JSON at line ${line} (${printParseErrorCode(first.error)})`);
  }
  if (!isObject(data) || typeof data.input === "number") throw refuse("it must be an object with a key for each model");
  const holdsEntries = (value: unknown): boolean =>
    (isObject(value) || Array.isArray(value)) && Object.values(value).some(isObject);
  const nested = Object.keys(data).find((key) => holdsEntries(data[key]));
  if (nested !== undefined) throw refuse(`"${nested}" holds another object, but each model belongs at the top level`);
  return data;
}

function pricesIn(entries: JsonObject, path: string): OwnPrices {
  const bySpelling = new Map<string, OwnPrice | null>();
  const faults: string[] = [];
  for (const [model, rates] of Object.entries(entries)) {
    const fault = faultIn(rates);
    if (fault) faults.push(`${model}: ${fault}`);
    bySpelling.set(model.trim().toLowerCase(), fault ? null : (rates as OwnPrice));
  }
  const find = (model: string): OwnPrice | null | undefined => {
    // A key that names a gateway is that gateway's price, and holds for no other spelling.
    const key =
      [model.toLowerCase(), makersName(model), plainName(model)].find((name) => bySpelling.has(name)) ??
      [...bySpelling.keys()].find((name) => !namesGateway(name) && isSameModel(name, model));
    return key === undefined ? undefined : bySpelling.get(key);
  };
  // Thousands of sessions ask about a few models.
  const known = new Map<string, OwnPrice | null | undefined>();
  const of: OwnPrices["of"] = (model) => getOrAdd(known, model, () => find(model));
  if (faults.length === 0) return { of };
  const more = faults.length > FAULTS_SHOWN ? `; and ${faults.length - FAULTS_SHOWN} more` : "";
  const loss = faults.length > 1 ? "These models have no price" : "That model has no price";
  return {
    of,
    warning: `cannot use all prices in ${path}: ${faults.slice(0, FAULTS_SHOWN).join("; ")}${more}. ${loss}.`,
  };
}

/** The prices that the user has set. No fault in the file is an error. */
export async function ownPrices(env: Environment): Promise<OwnPrices> {
  const path = ownPricesPath(env);
  if (!isPresent(path)) return { of: () => undefined };
  try {
    return pricesIn(await readEntries(path), path);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return { of: () => null, warning: `cannot use the prices in ${path}: ${error.reason}. No model has a price.` };
  }
}

/** The `warnings` of a result that shows money. */
export async function priceWarnings(env: Environment): Promise<string[] | undefined> {
  const { warning } = await ownPrices(env);
  return warning === undefined ? undefined : [warning];
}
