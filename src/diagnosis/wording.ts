import { agentNamed } from "../agents/registry.js";
import { usualInstructions } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession, KnownCheck } from "../core/facts.js";
import type { Finding, Value } from "../core/finding.js";
import { own } from "../core/json.js";
import type { Fitting } from "../core/runbook.js";
import { bestCheck } from "../figures/known-check.js";
import { redactSecrets } from "../privacy/secrets.js";
import { conditionsOf, holdsFor, metricValue } from "../runbooks/evaluate.js";
import { fillText, fillWords, isComplete, type Lookup, namesIn } from "../runbooks/template.js";
import { doctorCommand } from "../sessions/read.js";
import { parentIdOf, rootOf } from "../sessions/relatives.js";
import { workspaceOf } from "../sessions/workspace.js";
import { describeAllowance } from "../spend/allowance.js";
import { getOrAdd, groupBy } from "../util/collections.js";
import { shellLine } from "../util/shell-quote.js";
import { isHarmless } from "../work/harmless.js";
import { type Occurrence, runtimeOf, sessionOf, spanOfOccurrence } from "./occurrence.js";

/** The diagnosis that an occurrence is part of. */
export interface WordingContext {
  env: Environment;
  members: readonly DiagnosedSession[];
}

const checksByWorkspace = new WeakMap<object, Map<string | undefined, KnownCheck[]>>();

/** The best check in the workspace's sessions for the file that an occurrence is about. */
function checkFor(one: Occurrence, members: readonly DiagnosedSession[]): KnownCheck | undefined {
  const member = sessionOf(one);
  if (!member) return undefined;
  const byWorkspace =
    checksByWorkspace.get(members) ??
    new Map([...groupBy(members, workspaceOf)].map(([name, own]) => [name, own.flatMap(({ facts }) => facts.checks)]));
  checksByWorkspace.set(members, byWorkspace);
  const workspace = workspaceOf(member);
  return bestCheck((workspace && byWorkspace.get(workspace)) || member.facts.checks, one.incident?.file);
}

/** The tool makes these values itself. Any other may hold words from a log. */
const OWN_NAMES: ReadonlySet<string> = new Set(["ref", "session", "resume", "rescue", "range", "runtime"]);

/** The values that a check's templates can name. This is where a log's words enter a finding, so they are redacted here. */
export function lookupFor(one: Occurrence, { members = [], env }: Partial<WordingContext> = {}): Lookup {
  const command = one.incident?.command ?? null;
  const member = sessionOf(one);
  const session = member?.session;
  const runtime = agentNamed(runtimeOf(one));
  const { firstEntry, lastEntry, time } = spanOfOccurrence(one);
  const context: Record<string, () => Value> = {
    ref: () => session?.ref ?? null,
    session: () => session?.id ?? null,
    runtime: () => runtime.name,
    agent: () => runtime.title,
    workspace: () => (member && workspaceOf(member)) ?? null,
    instructions: () => usualInstructions(runtime),
    check: () => checkFor(one, members)?.command ?? null,
    check_folder: () => checkFor(one, members)?.folder ?? null,
    command: () => command,
    harmless_command: () => (command && isHarmless(command) ? command : null),
    allowance: () => (time === null ? null : describeAllowance(members, runtime.name, time)),
    range: () => (lastEntry > 0 ? `${Math.max(1, firstEntry)}-${lastEntry}` : "last:20"),
    rescue: () =>
      env && member && runtime.history && !parentIdOf(member) && !member.session.headless
        ? doctorCommand(["resumable", member.session.ref, "--rescue"], env)
        : null,
    resume: () => {
      // A child is resumed through its parent.
      const root = member && rootOf(member);
      const words = root && runtime.resume?.({ ...root.session, id: parentIdOf(root) ?? root.session.id });
      return words ? shellLine(words) : null;
    },
  };
  const known = new Map<string, Value>();
  const lookUp = (name: string): Value => {
    const value = (own(context, name) ?? (() => metricValue(name, one.subject, one.incident)))() ?? null;
    return typeof value === "string" && !OWN_NAMES.has(name) ? redactSecrets(value) : value;
  };
  return (name) => getOrAdd(known, name, () => lookUp(name));
}

function defaultShow(one: Occurrence): string {
  if (!sessionOf(one)) return "check {runtime}";
  if (spanOfOccurrence(one).lastEntry > 0) return "transcript {ref} --range {range}";
  return conditionsOf(one.check).some(({ metric }) => metric.startsWith("apilog."))
    ? "apilog {ref} --health"
    : "transcript {ref} --health";
}

export const fits = ({ for: agent, when }: Fitting, one: Occurrence): boolean =>
  (agent === undefined || agent === runtimeOf(one)) && holdsFor(when, one);

/** One of our own commands that is about a session or an agent. */
const OWN_COMMAND = /`agent-doctor ([a-z]{1,20} \{(?:ref|runtime)\}[^`]{0,200})`/g;

/** The commands in the advice are built as the finding's own is, so that they are quoted and keep `--state-dir`. */
function adviceOf(template: string, one: Occurrence, lookup: Lookup, env: Environment): string {
  const commands = new Map<string, string>();
  const withNames = template.replace(OWN_COMMAND, (_, words: string) => {
    const name = `own-command-${commands.size}`;
    commands.set(name, doctorCommand(fillWords(words, lookup), env));
    return `\`{${name}}\``;
  });
  const advice = fillText(withNames, (name) => commands.get(name) ?? lookup(name));
  const { headless, exported } = sessionOf(one)?.session ?? {};
  return (headless || exported) && namesIn(template).includes("resume")
    ? `${advice} This file cannot be resumed, so that works only where ${lookup("agent")} has stored the session. Otherwise start a new one.`
    : advice;
}

type Words = Pick<Finding, "description" | "nextAction"> & Pick<Finding["evidence"], "doctorCommand" | "metrics">;

export function wordsOf(one: Occurrence, { env, members }: WordingContext): Words {
  const { check, runbook } = one;
  const lookup = lookupFor(one, { env, members });
  const metrics = Object.fromEntries(conditionsOf(check).map(({ metric }) => [metric, lookup(metric)]));
  const measured = Object.entries(metrics).map(([name, value]) => `${name} is ${value}`);
  const actions = check.nextActions.filter((action) => fits(action, one));
  const nextAction = (actions.find(({ text }) => isComplete(text, lookup)) ?? actions.at(-1))?.text;
  const description = check.description ? fillText(check.description, lookup) : `${measured.join(", and ")}.`;
  return {
    // A model's words are never a template.
    description: one.opinion?.said?.why ? `${description} The model says: ${one.opinion.said.why}` : description,
    nextAction: nextAction
      ? adviceOf(nextAction, one, lookup, env)
      : `Look at the evidence, then follow the runbook ${runbook.name}.`,
    doctorCommand: doctorCommand(fillWords(check.show ?? defaultShow(one), lookup), env),
    metrics,
  };
}
