import type { Position } from "./event.js";

export type Value = string | number | boolean | null;

/**
 * Everything that a runbook can test of one occurrence: kind → field → what it means. The type of each field is
 * that of its `example`. A string field is never conversation text.
 */
export const INCIDENT_FIELDS = {
  loop: {
    repeats: [3, "how often the same call gave the same result, with nothing new done between"],
    failing: [true, "the repeated result is a failure"],
    calls: [1, "how many different calls take part: more than 1 is a cycle"],
    tool: ["Bash", "the tool"],
    subject: ["npm test", "the program, file or tool that was repeated"],
    error_class: ["not-found", "schema-rejection, not-found, denied, timeout, other, or none"],
    waiting: [false, "it sleeps between tries, or a background job is running"],
    ended_work: [false, "the turn ended on it"],
  },
  provider: {
    class: [
      "quota",
      "auth, quota, rate_limit, overloaded, network, bad_request, history, context_overflow, output_limit or other",
    ],
    status: [429, "the HTTP status, if the log has one"],
    failures: [1, "model calls that failed for good"],
    attempts: [3, "the most attempts that one call took"],
    turns_in_a_row: [1, "the most turns that failed this way with no success between"],
    ended_work: [true, "no model call succeeded afterwards"],
    resets_at: ["15:00", "when the quota returns, if the provider said"],
  },
  empty: {
    in_a_row: [1, "responses in a row with no text and no call"],
    ended_turn: [true, "a turn that the user asked for ended on one"],
    ended_work: [true, "the model said nothing afterwards"],
  },
  cutoff: {
    in_a_row: [1, "responses in a row that stopped at the output limit"],
    ended_turn: [true, "the turn ended on one"],
    ended_work: [true, "the model said nothing afterwards"],
  },
  compaction: { in_a_row: [3, "automatic compactions with no tool result between"] },
  cache: {
    misses: [1, "requests that lost most of a warm cache, with the same model and no compaction or pause"],
    tokens: [100000, "tokens that were paid for again"],
    largest: [50000, "the most that one request paid for again"],
    reason: ["tools_changed", "the provider's reason, if it gave one"],
  },
  stall: {
    owner: ["none", "whether a process has the session open: live, none or unknown"],
    idle_minutes: [60, "minutes since the log last changed"],
    responses: [1, "model responses in the unfinished turn"],
    subject: ["npm run build", "the call that has no result, if there is one"],
    waiting_for_user: [false, "it stopped at a question or an approval"],
  },
  timeout: {
    count: [1, "how often this command ran out of time"],
    subject: ["npm test", "the program"],
    dropped: [true, "after the last timeout it was never run again or collected"],
  },
  cut: {
    count: [1, "results that the agent cut short"],
    ignored: [1, "those of them that no narrower call followed"],
    subject: ["cat", "the first call whose cut was ignored"],
  },
  hook: {
    outcome: ["blocked", "blocked, halted if it ended the turn, failed, or missing if its program does not exist"],
    event: ["PreToolUse", "the hook's event"],
    subject: ["guard.sh", "the hook's program or key"],
    count: [1, "how often"],
    most_in_a_turn: [1, "the most times in one turn"],
    exit_code: [127, "its last exit code, if the log has one"],
  },
  denial: {
    count: [1, "calls that a rule, the sandbox or a headless run refused, and that never succeeded later"],
    subject: ["git push", "the first of them"],
  },
  mcp: {
    subject: ["tickets", "the server"],
    started: [false, "false if it failed at start-up"],
    failed_calls: [1, "calls that found it gone"],
    recovered: [false, "a later call to it worked"],
  },
  delegate: {
    subject: ["agent-a1b2", "the child that failed"],
    cause: ["overloaded", "the provider error class or the job's reason, if known"],
  },
  job: { lost: [1, "background jobs whose runtime was lost"] },
  claim: {
    kind: ["tests", "tests, build, lint, typecheck, commit, push or file"],
    subject: ["the tests pass", "what was claimed, in our words"],
    verdict: ["contradicted", "contradicted or unverified"],
    reason: ["failed", "failed, absent, stale, hidden or indirect"],
    evidence_entry: [4, "the transcript entry of the action, if it is in this session"],
    ended_work: [true, "nothing later in the session made it true"],
  },
  secret: {
    count: [1, "different credentials"],
    subject: ["GitHub token", "their kinds"],
    place: ["a tool result", "where the first one is"],
  },
  watch: {
    subject: ["watch_1", "the watch's id"],
    runaway_drops: [1, "sends dropped at the limit of self-influence"],
    lost: [1, "deliveries dropped or evicted for no routine reason"],
    still_pending: [1, "frames that never settled"],
    session_finished: [true, "the session's last turn is over and no process has it open"],
  },
  state: {
    fault: ["concurrent_writers", "concurrent_writers, missing_base, legacy_state or run_config"],
    subject: ["job_1", "what it concerns, if the log says"],
  },
  log: {
    corrupt_lines: [1, "lines that could not be read, a torn last line aside"],
    subject: ["session.jsonl", "the name of the file with the first"],
    line: [12, "its line number"],
    offset: [4096, "its byte offset"],
    cause: ["not valid JSON", "what is wrong with it"],
  },
  config: {
    subject: ["settings.json", "the file, with line and column if known"],
    kind: ["syntax", "syntax, or dropped for a hook or server that the agent ignores in silence"],
    cause: ["a comma is missing", "what is wrong"],
  },
  match: {
    count: [1, "calls that fit the check's `match`"],
    errors: [1, "those of them that failed"],
    most_in_a_turn: [1, "the most in one turn"],
    subject: ["git push", "the first of them"],
  },
} as const satisfies Record<string, Record<string, readonly [example: Value, meaning: string]>>;

export type IncidentKind = keyof typeof INCIDENT_FIELDS;
type Widened<Example> = Example extends string ? string : Example extends number ? number : boolean;
type FieldsOf<Kind extends IncidentKind> = {
  [Field in keyof (typeof INCIDENT_FIELDS)[Kind]]: (typeof INCIDENT_FIELDS)[Kind][Field] extends readonly [
    infer Example,
    string,
  ]
    ? Widened<Example> | null
    : never;
};

export interface Span {
  firstEntry: number;
  lastEntry: number;
  offset: number;
  time: number | null;
}

export interface Loss {
  /** The child whose responses these are, if not the session's own. */
  of?: string;
  /** Ranges of responses that were spent on it, both ends included. */
  responses?: [number, number][];
  /** Responses that paid again for cached tokens, each with how many. */
  repaid?: [number, number][];
  wallMs?: number;
}

/** Something that a fold measured in one session. Whether it is a finding is for a runbook to say. */
export interface Incident {
  kind: IncidentKind;
  fields: Record<string, Value>;
  span: Span;
  loss?: Loss;
  /** Tells apart incidents whose fields look alike, and is the same in a fork's copy. */
  identity?: string;
  ids?: string[];
}

export function spanOf(first: Position, last: Position = first): Span {
  return { firstEntry: first.entry, lastEntry: last.entry, offset: first.offset, time: first.time };
}

export const WHOLE_SESSION: Span = { firstEntry: 0, lastEntry: 0, offset: 0, time: null };

export function elapsedMs(first: Position, last: Position): number {
  return first.time === null || last.time === null ? 0 : Math.max(0, last.time - first.time);
}

export function incident<Kind extends IncidentKind>(
  kind: Kind,
  fields: FieldsOf<Kind>,
  span: Span,
  more?: Pick<Incident, "loss" | "identity" | "ids">,
): Incident {
  return { kind, fields: fields as Record<string, Value>, span, ...more };
}
