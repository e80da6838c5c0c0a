import type { EventOf, ModelAttempt, Tokens, ToolCall } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import type { Span } from "../../core/place.js";
import { CHARACTERS_PER_TOKEN } from "../../core/tokens.js";
import { getOrAdd } from "../../util/collections.js";
import { shortName } from "../../work/names.js";
import { type Carried, carry, HABIT_METRICS, HABIT_TRAITS, newCarried, ownCost } from "./habit.js";

/** MCP servers and skills that every request offers, and that no session of the workspace uses. */

export const UNUSED = incidentKind(
  "unused",
  {
    what: ["mcp_tools", "mcp_tools for whole definitions, mcp_names for deferred tools, or skills"],
    count: [7, "the servers or skills that no session of the workspace used"],
    tokens: [60000, "an estimate of the tokens that a request would be spared"],
    first_prompt: [86000, "the tokens of the session's first prompt"],
    requests: [40, "the session's requests that carried them"],
    largest: ["wiki", "the name of the largest"],
    second: ["tickets", "the name of the next"],
    third: ["mail", "the name of the third"],
    ...HABIT_METRICS,
  },
  HABIT_TRAITS,
);

type What = "mcp_tools" | "mcp_names" | "skills";

/** Past this many names of one sort, further ones are taken to be in use. */
const MAX_NAMES = 1000;
/** A listing below this many tokens is not worth a place in the facts. A skill listing is cut to this, and no further. */
const SMALL_LISTING = 2000;
const SKILL_FILE = /[/\\]([\w.-]{1,80})[/\\]SKILL\.md/g;

interface ContextListing {
  /** In characters: all that the prompt has now, and the most that it had. */
  length: number;
  longest: number;
  /** For each name, the characters that the prompt has now, and the most that it had. */
  byName: Map<string, { now: number; most: number }>;
  carried: Carried;
}

export interface OfferedContext {
  listings: Map<What, ContextListing>;
  used: Set<string>;
}

export const newOffers = (): OfferedContext => ({ listings: new Map(), used: new Set() });

const tokensIn = (length: number): number => Math.round(length / CHARACTERS_PER_TOKEN);
/** A plugin's skill is listed as `plugin:name`, and may be used by its name alone. */
const useKey = (isSkill: boolean, name: string): string =>
  isSkill ? `skill ${name.slice(name.lastIndexOf(":") + 1)}` : `mcp ${name}`;

function clear(listing: ContextListing | undefined): void {
  if (listing) listing.length = 0;
  for (const size of listing?.byName.values() ?? []) size.now = 0;
}

export function noteParts({ listings }: OfferedContext, { parts, replace }: EventOf<"prompt_parts">): void {
  if (replace === "tools") clear(listings.get("mcp_tools"));
  for (const { kind, name, length, tools } of parts) {
    if (kind !== "skills" && !tools) continue;
    const what = kind === "skills" ? kind : replace ? "mcp_tools" : "mcp_names";
    const listing = getOrAdd(listings, what, () => ({
      length: 0,
      longest: 0,
      byName: new Map(),
      carried: newCarried(),
    }));
    listing.length += length;
    listing.longest = Math.max(listing.longest, listing.length);
    if (name === "" || listing.byName.size >= MAX_NAMES) continue;
    const size = getOrAdd(listing.byName, shortName(name), () => ({ now: 0, most: 0 }));
    // A skill keeps its name in the listing, whatever is cut.
    size.now += kind === "skills" ? length - name.length : length;
    size.most = Math.max(size.most, size.now);
  }
}

export function forgetListings({ listings }: OfferedContext): void {
  clear(listings.get("mcp_names"));
  clear(listings.get("skills"));
}

export function noteUse({ used }: OfferedContext, isSkill: boolean, name: string): void {
  if (used.size < MAX_NAMES) used.add(useKey(isSkill, shortName(name)));
}

/** Some agents have no tool for skills, and the model reads a skill's file itself. */
export function noteCall(offers: OfferedContext, { action }: ToolCall): void {
  if (action.type === "mcp") noteUse(offers, false, action.server);
  const text = action.type === "shell" ? action.command : action.type === "read" ? action.path : "";
  if (text.includes("SKILL.md")) for (const [, name = ""] of text.matchAll(SKILL_FILE)) noteUse(offers, true, name);
}

/** Only a part of a listing will turn out to be unused, so it takes nothing from `left`. */
export function chargeListings({ listings }: OfferedContext, attempt: ModelAttempt, left: Tokens): void {
  for (const { length, carried } of listings.values())
    if (tokensIn(length) > SMALL_LISTING) carry(carried, attempt, tokensIn(length), { ...left });
}

const NO_NAMES = { count: null, largest: null, second: null, third: null };

/** Each whole listing, for `keepUnused` to cut down. What the session used is in the `cases` of one more incident. */
export function listingsIn({ listings, used }: OfferedContext, span: Span, firstPrompt: number): Incident[] {
  const create = (what: What | null, tokens: number, { cost, requests }: Carried, more: Partial<Incident>): Incident =>
    UNUSED.create({ what, tokens, requests, first_prompt: firstPrompt, ...NO_NAMES, ...ownCost(cost) }, span, more);
  const large = [...listings].filter(
    ([, { longest, carried }]) => tokensIn(longest) > SMALL_LISTING && carried.requests,
  );
  const incidents = large.map(([what, { longest, byName, carried }]) =>
    create(what, tokensIn(longest), carried, {
      sizes: [...byName].map(([name, { most }]) => [name, tokensIn(most)]),
      loss: { carried: carried.ranges },
    }),
  );
  return used.size > 0 ? [...incidents, create(null, 0, newCarried(), { cases: [...used] })] : incidents;
}

/** The part of a listing that nothing in `used` accounts for. */
export function keepUnused({ kind, fields, span, sizes = [], loss }: Incident, used: ReadonlySet<string>): Incident[] {
  const isSkills = fields.what === "skills";
  const unused = sizes.filter(([name]) => !used.has(useKey(isSkills, name))).sort(([, a], [, b]) => b - a);
  const whole = Number(fields.tokens);
  const tokens = Math.min(
    unused.reduce((sum, [, size]) => sum + size, 0),
    isSkills ? whole - SMALL_LISTING : whole,
  );
  if (tokens <= 0) return [];
  const [largest = null, second = null, third = null] = unused.slice(0, 3).map(([name]) => name);
  const part = (amount: number): number => Math.round((amount * tokens) / whole);
  return [
    {
      kind,
      span,
      fields: { ...fields, count: unused.length, tokens, largest, second, third, cost: part(Number(fields.cost)) },
      loss: { carried: loss?.carried?.map(([first, last, size]) => [first, last, part(size)]) },
    },
  ];
}
