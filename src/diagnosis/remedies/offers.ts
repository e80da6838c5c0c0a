import { agentNamed } from "../../agents/registry.js";
import type { Agent } from "../../core/agent.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Guard, HOOK, type Offer, type Prescription } from "../../core/remedy.js";
import type { RemedySource } from "../../core/runbook.js";
import { fillRemedy, fillText, isComplete, type Lookup } from "../../runbooks/template.js";
import { digest } from "../../util/digest.js";
import { type Occurrence, runtimeOf } from "../occurrence.js";
import { fits, lookupFor } from "../wording.js";

/** The remedies that a runbook has for one occurrence, in its agent's own terms. */

const ID_LENGTH = 6;
/** No such word can close a rule's quotes or brackets, or act as a wildcard. */
const RULE_WORD = /^[\w@./+-][\w@./:+=-]{0,99}$/;
const MOST_RULE_WORDS = 7;

type Unnamed = Omit<Offer, "id">;

function ruleWords(template: string, lookup: Lookup): string[] | undefined {
  const words = fillText(template, lookup).split(" ");
  return isComplete(template, lookup) && words.length <= MOST_RULE_WORDS && words.every((word) => RULE_WORD.test(word))
    ? words
    : undefined;
}

function guardOf(source: { ask: string } | { ask_edit: string }, lookup: Lookup): Guard | undefined {
  const words = ruleWords("ask" in source ? source.ask : source.ask_edit, lookup);
  if (!words) return undefined;
  const name = words.join(" ");
  return "ask_edit" in source ? { file: name } : name.startsWith("mcp__") ? { tool: name } : { words };
}

/** A rule asks first. If that does not help, it refuses. */
function rulesOf(guard: Guard | undefined, { guards }: Agent): Unnamed[] {
  return (["ask", "deny"] as const).flatMap((force) => {
    const rule = guard && guards?.ruleFor(guard, force);
    return rule ? { ...rule, force, guard } : [];
  });
}

function offersFrom(source: RemedySource, agent: Agent, lookup: Lookup): Unnamed[] {
  if ("hook" in source)
    return agent.hook ? [{ target: HOOK, text: `agent-doctor hook install ${agent.name} --steer`, force: "hook" }] : [];
  if (!("text" in source)) return rulesOf(guardOf(source, lookup), agent);
  const [target, text] = [fillRemedy(source.target, lookup), fillRemedy(source.text, lookup)];
  // The text for a hook is shown as a command to run, so no runbook may spell it.
  if (!target || !text || target === HOOK) return [];
  const mentions = source.mentions?.map((template) => fillText(template, lookup));
  return [{ target, text, force: target.endsWith(".md") ? "prose" : "setting", mentions }];
}

/** In the runbook's order, so the first is the one to try first. */
export function offersOf(one: Occurrence, members: readonly DiagnosedSession[]): Offer[] {
  const sources = one.check.remedies.filter((source) => fits(source, one));
  if (sources.length === 0) return [];
  const [agent, lookup] = [agentNamed(runtimeOf(one)), lookupFor(one, { members })];
  return sources
    .flatMap((source) => offersFrom(source, agent, lookup))
    .map((offer) => ({ ...offer, id: digest(`${agent.name} ${offer.target} ${offer.text}`).slice(0, ID_LENGTH) }));
}

/** What to propose where nothing is known of the project's files. */
export function firstRemedyOf(one: Occurrence, members: readonly DiagnosedSession[]): Prescription | undefined {
  const [first] = offersOf(one, members);
  return first && { target: first.target, text: first.text };
}
