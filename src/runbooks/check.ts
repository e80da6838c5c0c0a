import type { Check, Condition } from "../core/runbook.js";
import { digest } from "../util/digest.js";
import { slug } from "../util/slug.js";
import { findMetric } from "./metrics.js";
import { isSafeTemplate } from "./safe-command.js";
import type { CheckSource } from "./schema.js";
import { CONTEXT_NAMES, namesIn } from "./template.js";

export type KeyPath = readonly (string | number)[];
export type Complain = (path: KeyPath, message: string) => void;

function checkCondition({ metric, op, value }: Condition, path: KeyPath, complain: Complain): void {
  const type = findMetric(metric)?.type;
  if (!type) complain([...path, "metric"], `unknown metric "${metric}"; \`agent-doctor runbook metrics\` lists them`);
  else if (typeof value !== type)
    complain([...path, "value"], `${metric} is a ${type}, but the value ${JSON.stringify(value)} is not`);
  else if (type !== "number" && op !== "==" && op !== "!=")
    complain([...path, "op"], `${metric} is a ${type}, which takes only == and !=`);
}

function ownCondition({ metric, op, value, all }: CheckSource, complain: Complain): Condition[] {
  if (metric === undefined && op === undefined && value === undefined) return [];
  if (all) complain(["all"], "give either `all` or one metric, op and value, not both");
  if (metric !== undefined && op !== undefined && value !== undefined) return [{ metric, op, value }];
  complain([], "a condition needs each of metric, op and value");
  return [];
}

const withConditionList = <Advice extends { when?: Condition | Condition[] }>(advice: Advice) => ({
  ...advice,
  when: [advice.when ?? []].flat(),
});

const remediesOf = ({ remedy = [] }: CheckSource): Check["remedies"] => [remedy].flat().map(withConditionList);

function nextActionsOf({ next_action: given = [] }: CheckSource): Check["nextActions"] {
  if (Array.isArray(given)) return given.map(withConditionList);
  const { default: general, ...byAgent } = typeof given === "string" ? { default: given } : given;
  const ofAgents = Object.entries<string>(byAgent).map(([agent, text]) => ({ for: agent, when: [], text }));
  return general ? [...ofAgents, { when: [], text: general }] : ofAgents;
}

/** Every condition of a check, with where it stands. */
function placedConditions(source: CheckSource, own: Condition[]): [Condition, KeyPath][] {
  const under = (list: Condition[] | undefined, ...path: KeyPath): [Condition, KeyPath][] =>
    (list ?? []).map((condition, index) => [condition, [...path, index]]);
  return [
    ...own.map((condition): [Condition, KeyPath] => [condition, []]),
    ...under(source.all, "all"),
    ...under(source.high_when, "high_when"),
    ...Object.entries({ remedy: remediesOf(source), next_action: nextActionsOf(source) }).flatMap(([key, advice]) =>
      advice.flatMap(({ when }) => when.map((condition): [Condition, KeyPath] => [condition, [key]])),
    ),
    ...(["any", "medium_when"] as const).flatMap((key) =>
      (source[key] ?? []).flatMap((option, index): [Condition, KeyPath][] =>
        "all" in option ? under(option.all, key, index, "all") : [[option, [key, index]]],
      ),
    ),
  ];
}

function checkTemplates(source: CheckSource, check: Check, complain: Complain): void {
  const { description, show, cause, group, signature } = source;
  const remedy = check.remedies.flatMap(({ when: _, ...templates }) => Object.values(templates).flat()).join(" ");
  const templates = {
    description,
    remedy,
    show,
    cause,
    group,
    signature,
    next_action: check.nextActions.map(({ text }) => text).join(" "),
  };
  for (const [key, template] of Object.entries(templates)) {
    for (const name of namesIn(template ?? "")) {
      const metric = findMetric(name);
      const known = metric
        ? !metric.kind || metric.kind === check.each
        : CONTEXT_NAMES.some((context) => context === name);
      if (!known) complain([key], `{${name}} is not a metric of this check, nor one of ${CONTEXT_NAMES.join(", ")}`);
    }
  }
  if (show && !isSafeTemplate(show)) {
    complain(
      ["show"],
      "`show` must be the arguments of a command that only reads, such as `transcript {ref} --range {range}`",
    );
  }
}

const listsOf = (options: CheckSource["any"] = []): Condition[][] =>
  options.map((option) => ("all" in option ? option.all : [option]));

/** Gives a check that has the right shape its meaning, and complains of what the shape cannot show. */
export function compileCheck(source: CheckSource, complain: Complain): Check {
  const own = ownCondition(source, complain);
  const placed = placedConditions(source, own);
  for (const [condition, path] of placed) checkCondition(condition, path, complain);
  const kinds = new Set(placed.flatMap(([{ metric }]) => findMetric(metric)?.kind ?? []));
  const [each] = kinds;
  if (!source.all && !source.any && source.metric === undefined) complain([], "a check needs a metric, `all` or `any`");
  if (kinds.size > 1) complain([], `one check cannot mix the metrics of ${[...kinds].join(" and ")}`);
  if (source.match && each !== "match")
    complain(["match"], "`match` needs a condition on a match.* metric, such as match.count");
  if (each === "match" && Object.keys(source.match ?? {}).length === 0)
    complain([], "the match.* metrics need a `match` block");

  const check: Check = {
    id: slug(source.id ?? source.title),
    title: source.title,
    category: source.category,
    severity: source.severity,
    suggestedFix: source.suggested_fix ?? "diagnosis",
    all: [...own, ...(source.all ?? [])],
    any: listsOf(source.any),
    mediumWhen: listsOf(source.medium_when),
    highWhen: source.high_when,
    each,
    match: source.match && { id: digest(JSON.stringify(source.match)), pattern: source.match },
    runners: source.in,
    fallback: source.fallback ?? false,
    explains: source.explains ?? [],
    description: source.description,
    nextActions: nextActionsOf(source),
    remedies: remediesOf(source),
    show: source.show,
    cause: source.cause,
    group: source.group,
    signature: source.signature,
  };
  checkTemplates(source, check, complain);
  return check;
}
