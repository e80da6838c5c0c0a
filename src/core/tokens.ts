import type { Tokens } from "./event.js";

export function noTokens(): Tokens {
  return { input: 0, output: 0, cache_read: 0, cache_write: 0 };
}

export function addTokens(total: Tokens, more: Tokens): Tokens {
  total.input += more.input;
  total.output += more.output;
  total.cache_read += more.cache_read;
  total.cache_write += more.cache_write;
  return total;
}

/** The size of the prompt, cached or not. */
export function promptTokens(usage: Tokens): number {
  return usage.input + usage.cache_read + usage.cache_write;
}

export function allTokens(usage: Tokens): number {
  return promptTokens(usage) + usage.output;
}

/** Whether no prompt among these tokens had its cache counts recorded. */
export function lacksCacheCounts(usage: Tokens, cacheUnrecordedTokens: number): boolean {
  return cacheUnrecordedTokens > 0 && cacheUnrecordedTokens >= promptTokens(usage);
}

/** `rates` is the price of one token of each kind. */
export function priceOf(usage: Tokens, rates: Tokens): number {
  const prompt =
    usage.input * rates.input + usage.cache_read * rates.cache_read + usage.cache_write * rates.cache_write;
  return prompt + usage.output * rates.output;
}

/** A lost cache costs the difference between sending those tokens again and reading them. */
export function priceOfMiss(repaid: number, usage: Tokens, rates: Tokens): number {
  return repaid * ((usage.cache_write > usage.input ? rates.cache_write : rates.input) - rates.cache_read);
}

/** Takes up to so many tokens out of a prompt, from its start. That is the part which a cache serves first. */
export function takeFromPrompt(left: Tokens, count: number): Tokens {
  const cache_read = Math.min(count, left.cache_read);
  const cache_write = Math.min(count - cache_read, left.cache_write);
  const input = Math.min(count - cache_read - cache_write, left.input);
  left.cache_read -= cache_read;
  left.cache_write -= cache_write;
  left.input -= input;
  return { input, output: 0, cache_read, cache_write };
}

/** What a total holds beyond the part of it that has been counted. */
export function tokensBeyond(total: Tokens, counted: Tokens): Tokens {
  const rest = (key: keyof Tokens): number => Math.max(0, total[key] - counted[key]);
  return {
    input: rest("input"),
    output: rest("output"),
    cache_read: rest("cache_read"),
    cache_write: rest("cache_write"),
  };
}

/** These serve a model on the user's own machine, where a token has no price. */
export const LOCAL_PROVIDERS = /^(?:oss|ollama|lm-?studio|llama[.-]?cpp|vllm)$/i;

/** No log counts the tokens of one part of a prompt. Prose takes about this many characters for each, and code fewer. */
export const CHARACTERS_PER_TOKEN = 4;

/** What each kind of token costs against uncached input. The providers' lists are all close to this. */
export const RELATIVE_PRICE: Tokens = { input: 1, output: 5, cache_read: 0.1, cache_write: 1.25 };
