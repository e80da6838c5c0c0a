import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../core/environment.js";
import { DoctorError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { xdgFolder } from "../io/environment.js";
import { readText } from "../io/files.js";

/** Dollars for a million tokens. A rate for the cache that is left out is that of input. */
export interface ListedRates {
  input: number;
  output: number;
  cache_read?: number;
  cache_write?: number;
  cache_write_1h?: number;
}

type OwnPrice = ListedRates & { fast?: number };

const KEYS = ["input", "output", "cache_read", "cache_write", "cache_write_1h", "fast"];

export const ownPricesPath = (env: Environment): string =>
  join(xdgFolder(env, "XDG_CONFIG_HOME"), "agent-doctor", "prices.json");

function faultIn(rates: unknown): string | undefined {
  if (!isObject(rates)) return 'it must be an object such as {"input": 3, "output": 15}';
  const unknown = Object.keys(rates).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) return `"${unknown}" is not one of ${KEYS.join(", ")}`;
  const wrong = [...new Set(["input", "output", ...Object.keys(rates)])].find(
    (key) => !(typeof rates[key] === "number" && rates[key] >= 0),
  );
  return wrong && `"${wrong}" must be a number from 0, without quotes`;
}

/** The prices that the user has set, by model. */
export async function ownPrices(env: Environment): Promise<Map<string, OwnPrice>> {
  const path = ownPricesPath(env);
  if (!existsSync(path)) return new Map();
  const refuse = (cause: string): DoctorError => new DoctorError(`cannot use the prices in ${path}: ${cause}`);
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const text = readText(path);
  const errors: { error: number; offset: number; length: number }[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first)
    throw refuse(
      `it is not valid JSON at line ${text.slice(0, first.offset).split("\n").length} (${printParseErrorCode(first.error)})`,
    );
  if (!isObject(data)) throw refuse("it must be an object with a key for each model");
  for (const [model, rates] of Object.entries(data)) {
    const fault = faultIn(rates);
    if (fault) throw refuse(`${model}: ${fault}`);
  }
  return new Map(Object.entries(data as Record<string, OwnPrice>).map(([model, rates]) => [model.trim(), rates]));
}
