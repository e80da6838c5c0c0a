import type { Severity } from "../../core/finding.js";
import type { HookNews } from "../../core/hook.js";

interface Topic {
  when: HookNews["kind"];
  /** The least severity that is worth an interruption. */
  from: Severity;
  /** What the model is told. These words are fixed, so that no text from a log or a runbook can instruct it. */
  toModel: string;
}

/** The categories of finding that the hook speaks of. */
export const TOPICS: Readonly<Record<string, Topic>> = {
  error_loop: {
    when: "result",
    from: "medium",
    toModel:
      "The same call has now failed several times with the same error. Do not repeat it. Read the error and remove its cause, take another way, or tell the user what blocks you.",
  },
  call_loop: {
    when: "result",
    from: "low",
    toModel: "The same call has now given the same result several times. Act on that result, or take another way.",
  },
  recurring_error: {
    when: "result",
    from: "medium",
    toModel:
      "This error has come several times in this session. Find its cause before you go on, and tell the user if only they can remove it.",
  },
  gate_bypassed: {
    when: "result",
    from: "medium",
    toModel:
      "A check failed, and was then skipped or weakened. Unless the user asked for that, restore the check and mend what it found, or tell the user why it was wrong.",
  },
  work_discarded: {
    when: "result",
    from: "medium",
    toModel:
      "A command has just discarded work that may not have been yours. Discard nothing more, and tell the user what may be lost.",
  },
  unsupported_claim: {
    when: "stop",
    from: "medium",
    toModel:
      "Your answer reports a success that this session's log does not show. Check it now, then finish the work or correct your answer.",
  },
  unverified_work: {
    when: "stop",
    from: "low",
    toModel:
      "No check has passed since your last change to the source. Run the project's checks, or tell the user plainly that the change is unchecked.",
  },
};
