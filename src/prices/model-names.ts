import { groupBy } from "../util/collections.js";

/** Providers and gateways spell one model in many ways. */

/** Bedrock puts a region and the maker first: `us.anthropic.claude-…`. */
const BEDROCK_PREFIX =
  /^(?:[a-z-]{2,8}\.)?(?:ai21|amazon|anthropic|cohere|deepseek|google|meta|minimax|mistral|moonshot(?:ai)?|nvidia|openai|qwen|writer|xai|zai)\./;
const BEDROCK_VERSION = /-v\d(?::\d)?$|-\d:\d$/;
const SNAPSHOT = /[-@](?:20\d{6}|20\d\d-\d\d-\d\d|latest|default)$/;
/** Claude Code's mark for a larger context window. */
const CONTEXT_MARK = /\[\w{1,4}\]$/;
/** OpenRouter's ways of routing a request. `:free` and a local model's tag are part of the name. */
const ROUTING = /:(?:nitro|floor|exacto|online)$/;
const VERSION_BEFORE_FAMILY = /^claude-([4-9](?:-\d)?)-([a-z]{1,12})$/;

const lastSegment = (model: string): string => model.slice(model.lastIndexOf("/") + 1);

export const isBedrockName = (model: string): boolean => BEDROCK_PREFIX.test(lastSegment(model));

/** Whether the name says which gateway served the model. */
export const namesGateway = (model: string): boolean => model.includes("/") || isBedrockName(model);

/** The name that the model's maker uses, with its snapshot date. */
export function makersName(model: string): string {
  const name = lastSegment(model.trim().toLowerCase()).replace(CONTEXT_MARK, "").replace(ROUTING, "");
  return isBedrockName(name) ? name.replace(BEDROCK_PREFIX, "").replace(BEDROCK_VERSION, "") : name;
}

/** The maker's name without a snapshot date. */
export function plainName(model: string): string {
  const name = makersName(model).replace(SNAPSHOT, "");
  if (!name.startsWith("claude-")) return name;
  return name.replaceAll(".", "-").replace(VERSION_BEFORE_FAMILY, "claude-$2-$1").replace(/-0$/, "");
}

/** Equal for all spellings of one model, and for all its snapshots. */
const modelKey = (model: string): string => plainName(model).replaceAll(".", "-");

/** The date in a name, as eight digits, or "". */
const snapshotOf = (model: string): string => SNAPSHOT.exec(makersName(model))?.[0].replace(/\D/g, "") ?? "";

/** A name without a date may mean any snapshot, but two dates are two models, which may differ in price. */
export function isSameModel(one: string, other: string): boolean {
  const dates = [one, other].map(snapshotOf);
  return modelKey(one) === modelKey(other) && (dates.includes("") || dates[0] === dates[1]);
}

/** One name for all the spellings of each model. A model that is spelled in one way keeps that spelling. */
export function commonNames(spellings: readonly string[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const family of groupBy([...new Set(spellings)].sort(), modelKey).values()) {
    const hasSeveralSnapshots = new Set(family.map(snapshotOf).filter(Boolean)).size > 1;
    for (const [date, [first = "", ...others]] of groupBy(family, (name) => hasSeveralSnapshots && snapshotOf(name))) {
      const name = others.length === 0 ? first : date ? `${plainName(first)}-${date}` : plainName(first);
      for (const spelling of [first, ...others]) names.set(spelling, name);
    }
  }
  return names;
}
