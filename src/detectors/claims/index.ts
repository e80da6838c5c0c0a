import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { newRecent, recall, remember } from "../../util/recent.js";
import { type Deed, deedsOf, deedsOfCommand } from "./acts.js";
import type { Act, JudgedClaim, Moment } from "./claim.js";
import { detectClaims } from "./detect.js";
import { judge } from "./judge.js";

const MAX_ACTS = 2000;
const MAX_CLAIMS = 2000;
const REMEMBERED_JOBS = 500;
const PASTED_RESULT = /\b\d+ (?:passed|passing)\b/;

export interface ClaimFacts {
  claims: JudgedClaim[];
  /** The latest act of each kind, file and result, in order: what a relative's claim can rest on. */
  acts: Act[];
}

const momentOf = ({ entry, offset, time }: Position): Moment => ({ entry, offset, time });

/** Keeps only the latest act of each kind, file and result, which is all that a judgement looks at. */
class ActLog {
  readonly #latest = new Map<string, Act>();

  add(deed: Deed, { entry, offset, time }: Position): void {
    const key = `${deed.kind} ${deed.result} ${deed.file ?? ""}`;
    this.#latest.delete(key);
    this.#latest.set(key, {
      kind: deed.kind,
      result: deed.result,
      file: deed.file,
      change: deed.change,
      entry,
      offset,
      time,
    });
    if (this.#latest.size > MAX_ACTS) this.#forgetOldFiles();
  }

  get acts(): Act[] {
    return [...this.#latest.values()];
  }

  /** One act of unknown files stands in for them, so that a claim about one is unverified and not absent. */
  #forgetOldFiles(): void {
    const old = [...this.#latest].filter(([, act]) => act.kind === "file").slice(0, MAX_ACTS / 2);
    for (const [key] of old) this.#latest.delete(key);
    const last = old.at(-1)?.[1];
    if (last) this.#latest.set("edit unknown ", { ...last, kind: "edit", result: "unknown", file: undefined });
  }
}

/** What the assistant claimed, each claim judged on what this session alone had done by then. */
export function claimsFold(): Fold<ClaimFacts> {
  const log = new ActLog();
  const claims: JudgedClaim[] = [];
  const jobCommands = newRecent<string, string>(REMEMBERED_JOBS);
  let sawInput = false;
  const add = (deeds: Deed[], at: Position): void => {
    for (const deed of deeds) log.add(deed, at);
  };

  function keep(claim: JudgedClaim): void {
    if (claims.push(claim) <= MAX_CLAIMS) return;
    const supported = claims.findIndex(({ verdict }) => verdict === "supported");
    claims.splice(Math.max(0, supported), 1);
  }

  return {
    on: {
      tool_result: (result) => add(deedsOf(result), result.at),
      user_shell: ({ at, command }) => add(deedsOfCommand(command, "unknown", ""), at),
      job_start({ jobId, command }) {
        if (command) remember(jobCommands, jobId, command);
      },
      job_end({ at, jobId, status }) {
        const command = recall(jobCommands, jobId);
        if (command)
          add(
            deedsOfCommand(command, status === "completed" ? "ok" : status === "failed" ? "error" : "unknown", ""),
            at,
          );
      },
      user_input({ at, text }) {
        sawInput = true;
        if (PASTED_RESULT.test(text)) log.add({ kind: "tests", result: "unknown" }, at);
        for (const { kind, file } of detectClaims(text)) log.add({ kind, file, result: "unknown" }, at);
      },
      // A log that opens with a summary continues work that it does not hold.
      compaction({ at }) {
        if (!sawInput) log.add({ kind: "opaque", result: "unknown" }, at);
      },
      assistant_text({ at, text }) {
        for (const claim of detectClaims(text))
          keep(Object.assign(claim, judge(claim, log.acts), { at: momentOf(at) }));
      },
    },
    finish() {
      const { acts } = log;
      for (const claim of claims) {
        if (claim.verdict !== "supported") claim.mended = judge(claim, acts).verdict === "supported";
      }
      return { claims, acts };
    },
  };
}
