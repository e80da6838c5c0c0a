import { type Incident, incidentKind } from "../../core/incident.js";
import { elapsedMs, pointerAt, spanOf } from "../../core/place.js";
import { firstLoopId } from "./first-id.js";
import { callDigest, resultDigest, type Try } from "./tries.js";

export const LOOP = incidentKind(
  "loop",
  {
    repeats: [3, "how often the same call gave the same result, with nothing new done between"],
    failing: [true, "the repeated result is a failure"],
    calls: [1, "how many different calls take part: more than 1 is a cycle"],
    tool: ["Bash", "the tool"],
    subject: ["npm test", "the program, file or tool that was repeated"],
    error_class: ["not-found", "schema-rejection, not-found, denied, timeout, other, or none"],
    waiting: [false, "it sleeps between tries, or a background job is running"],
    ended_work: [false, "the turn ended on it"],
  },
  {
    firstIds: ({ fields }, event) =>
      event.kind === "tool_call" && event.name === fields.tool ? { identity: firstLoopId(event) } : undefined,
  },
);

/** One call that repeats with the same result. */
export interface Streak {
  first: Try;
  /** The response that made the first repeat. */
  secondResponse: number;
  last: Try;
  /** The numbers of its first and last try, among all of the session's. */
  from: number;
  to: number;
  repeats: number;
  /** What was done between one try and the next, other than looking. */
  between: Try[];
  waiting: boolean;
  endedWork: boolean;
}

function incidentOf({ first, secondResponse, last, repeats, waiting, endedWork }: Streak, calls: number): Incident {
  const { tool, subject, identity } = callDigest(last);
  const error_class = resultDigest(last).errorClass;
  return LOOP.create(
    { repeats, failing: last.failed, calls, tool, subject, error_class, waiting, ended_work: endedWork },
    spanOf(first.calledAt, last.answeredAt, pointerAt("tool_result", last.calledAt, last.callId)),
    {
      identity,
      loss: {
        responses: [[secondResponse, last.calledAt.response]],
        wallMs: elapsedMs(first.answeredAt, last.answeredAt),
      },
    },
  );
}

/** A cycle gives one streak for each of its calls. The longest of those that overlap stands for them all. */
export function loopsAmong(streaks: readonly Streak[]): Incident[] {
  const leaders: { leader: Streak; calls: number }[] = [];
  const worstFirst = streaks.toSorted((a, b) => Number(b.last.failed) - Number(a.last.failed) || b.repeats - a.repeats);
  for (const streak of worstFirst) {
    const cycle = leaders.find(
      ({ leader }) => leader.from < streak.to && streak.from < leader.to && leader.repeats >= streak.repeats - 1,
    );
    if (!cycle) leaders.push({ leader: streak, calls: 1 });
    else {
      cycle.calls++;
      cycle.leader.endedWork ||= streak.endedWork;
    }
  }
  return leaders.map(({ leader, calls }) => incidentOf(leader, calls));
}
