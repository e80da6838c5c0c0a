import type { Topic } from "./coverage.js";
import type { Event, Tokens } from "./event.js";
import type { Value } from "./finding.js";
import type { Span } from "./place.js";

export interface Loss {
  /** The child whose responses these are, if not the session's own. */
  of?: string;
  /** Ranges of responses that were spent on it, both ends included. */
  responses?: [number, number][];
  /** Responses that paid again for cached tokens, each with how many. */
  repaid?: [number, number][];
  /** Ranges of responses whose prompts each carried so many needless tokens. */
  carried?: [first: number, last: number, tokens: number][];
  /** What the remedy would itself have cost, at the rates of a response. It is taken off the price. */
  offsets?: [response: number, usage: Tokens][];
  wallMs?: number;
}

/** Something that a detector measured in one session. Whether it is a finding is for a runbook to say. */
export interface Incident {
  kind: string;
  fields: Record<string, Value>;
  span: Span;
  /** Where it happened, if that is only here and there within its span. */
  parts?: Span[];
  loss?: Loss;
  /** Tells apart incidents whose fields look alike, and is the same in a fork's copy and in every release. */
  identity?: string;
  /** Stands for `fields.subject` in a signature, where that is a name which a later release may improve. */
  subjectId?: string | null;
  /** Digests of the different things that it counts, so that a baseline which knows one does not hide another. */
  cases?: string[];
  /** The named things that it consists of, each with its size, for a `derive` that compares sessions. */
  sizes?: [name: string, size: number][];
  /** How many more like it were counted, past the bound on examples. Their loss is in its own. */
  unlisted?: number;
  /** The whole command line that it is about, if that is no more than a program and its task, or does no harm. */
  command?: string;
  /** The file that it is about. A check that its advice names must cover that file. */
  file?: { key: string; name: string };
  /** The work ended because the provider refused the account: its credentials or its quota. */
  endedOnAccount?: true;
  /** Lists that go into the finding's evidence. */
  ids?: { watchIds?: string[]; deliveryIds?: string[] };
}

/** For each field that a runbook can test: an example, which gives its type, and what it means. */
type Metrics = Record<string, readonly [example: Value, meaning: string]>;
type Widened<Example> = Example extends string ? string : Example extends number ? number : boolean;
type Fields<Of extends Metrics> = { [Field in keyof Of]: Widened<Of[Field][0]> | null };

/** The fields of a harm that the hook and the quotes read. Not every kind of harm has them all. */
interface HarmFields {
  subject: string;
  command: string;
  check: string;
  ban: string;
  owned_up: boolean;
  ended_work: boolean;
}

/** Metrics with these fields, so that renaming one in its detector fails to compile. */
export type HarmMetrics<Name extends keyof HarmFields> = Metrics & {
  [Field in Name]: readonly [example: HarmFields[Field], meaning: string];
};

export const harmFieldsOf = ({ fields }: Incident): { [Field in keyof HarmFields]?: HarmFields[Field] | null } =>
  fields;

interface Traits {
  /** Where a log does not record this, there can be no such incident. */
  needs?: Topic;
  /** It can be judged only with the session's relatives. */
  needsFamily?: boolean;
  /** It is concluded from what a log lacks, so a log that was misread cannot show it. */
  fromAbsence?: boolean;
  /** It can also be found in an agent's settings. */
  inSettings?: boolean;
  /** It matters even in a session that the agent started for its own purposes. */
  inHelpers?: boolean;
  /** It is a cost of every request, and no event in the work, so a count of troubles leaves it out. */
  isHabit?: boolean;
  /** Picks the sentence to quote out of the agent's words, where the whole message would not show it. */
  sentenceIn?(message: string, incident: Incident): string | undefined;
  /** The ids that the first release gave to the incident because of this event, where it had a rule for this kind. */
  firstIds?(incident: Incident, event: Event): Pick<Incident, "identity" | "subjectId"> | undefined;
}

export interface IncidentKind<Of extends Metrics = Metrics> extends Traits {
  name: string;
  metrics: Of;
  /** A string field is never conversation text. */
  create(fields: Fields<Of>, span: Span, more?: Omit<Incident, "kind" | "fields" | "span">): Incident;
}

export function incidentKind<const Of extends Metrics>(name: string, metrics: Of, traits?: Traits): IncidentKind<Of> {
  return {
    name,
    metrics,
    ...traits,
    create: (fields, span, more) => ({ kind: name, fields: fields as Record<string, Value>, span, ...more }),
  };
}
