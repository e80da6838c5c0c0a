import { type Reply, reply } from "../commands/kit/command.js";
import { table } from "../terminal/layout.js";

/** The states that evener's sessions, jobs and the like can be in. They are facts of evener, and of no one session. */

type Mark = "initial" | "terminal" | "resting";
type Class = "active" | "waiting" | "settled" | "failed" | "neutral" | "ended";
/** `next` has the states that may follow, with spaces between. */
type Row = readonly [name: string, stateClass: Class, next: string, summary: string, mark?: Mark];

const end = (name: string, stateClass: Class, summary: string): Row => [name, stateClass, "", summary, "terminal"];

const RUN_ENDS = [
  end("completed", "settled", "it did its work"),
  end("failed", "failed", "an error ended it"),
  end("exhausted", "failed", "it used up a budget"),
  end("cancelled", "neutral", "someone called it off"),
  end("stopped", "neutral", "it was told to stop"),
];
const JOB_ENDS = [
  end("completed", "settled", "its command exited with 0"),
  end("command_exited_nonzero", "failed", "its command exited with another status"),
  end("command_killed", "failed", "a signal ended its command"),
  end("failed", "failed", "evener could not run it"),
  ...RUN_ENDS.slice(2),
];
const namesOf = (rows: readonly Row[]): string => rows.map(([name]) => name).join(" ");

const MACHINES: Record<string, readonly Row[]> = {
  session: [
    ["idle", "settled", "active awaiting closed", "no turn is under way", "initial"],
    ["active", "active", "idle awaiting closed", "a turn is under way"],
    ["awaiting", "waiting", "idle active closed", "it needs the user"],
    end("closed", "ended", "it is over for good"),
  ],
  turn: [
    ["inProgress", "active", "completed failed interrupted", "it is under way", "initial"],
    ...RUN_ENDS.slice(0, 2),
    end("interrupted", "neutral", "it was broken off"),
  ],
  threadStatus: [
    ["idle", "settled", "", "no turn is under way", "resting"],
    ["active", "active", "", "a turn is under way"],
    ["awaiting", "waiting", "", "it needs an answer"],
    ["warning", "waiting", "", "it works, and has a warning for the user"],
    end("closed", "ended", "its session is over"),
    ["notLoaded", "ended", "", "its session is not in memory"],
    ["systemError", "failed", "", "its last turn failed", "resting"],
    ["restartRequired", "waiting", "", "its daemon is too old for the hub"],
  ],
  job: [["running", "active", namesOf(JOB_ENDS), "it is under way", "initial"], ...JOB_ENDS],
  delegate: [
    ["idle", "settled", "running stopping closed", "it can take a run", "initial"],
    ["running", "active", "settling stopping idle closed", "a run is under way"],
    ["settling", "active", "stopping idle closed", "it is writing up its result"],
    ["stopping", "active", "stopping idle closed", "its run is being wound down"],
    end("closed", "ended", "it takes no more runs"),
  ],
  delegateRun: [["running", "active", namesOf(RUN_ENDS), "it is under way", "initial"], ...RUN_ENDS],
  delegateOutcome: RUN_ENDS,
  watch: [
    ["armed", "active", "ended", "it may fire", "initial"],
    end("ended", "ended", "it fires no more"),
    ["unknown", "neutral", "", "the records do not tell"],
  ],
  task: [
    ["open", "settled", "in_progress done cancelled", "it has not been started", "initial"],
    ["in_progress", "active", "open done cancelled", "it is under way"],
    ["done", "settled", "open in_progress cancelled", "it is finished, for now"],
    ["cancelled", "neutral", "open in_progress done", "it is called off, for now"],
  ],
  goal: [
    ["active", "active", "complete blocked", "the agent works towards it", "initial"],
    end("complete", "settled", "it was reached"),
    end("blocked", "failed", "it was given up"),
  ],
  hostOperation: [
    ["pending", "active", "pending running complete failed interrupted orphan-unverified", "it is queued", "initial"],
    ["running", "active", "running complete failed interrupted orphan-unverified", "it is under way"],
    end("complete", "settled", "it did its work"),
    end("failed", "failed", "an error ended it"),
    end("interrupted", "neutral", "its controller shut down"),
    ["orphan-unverified", "neutral", "orphan-unverified interrupted", "nobody saw how it ended"],
  ],
  mutationProjection: [
    ["pending", "active", "reflected removed", "the transcript does not show it yet", "initial"],
    ["reflected", "settled", "removed", "the transcript shows it"],
    end("removed", "ended", "the transcript shows it no more"),
  ],
};

interface Machine {
  kind: string;
  initial?: string;
  states: { name: string; class: Class; terminal: boolean; resting?: true; summary: string }[];
  transitions: { from: string; to: string }[];
}

function machineOf([kind, rows]: [string, readonly Row[]]): Machine {
  return {
    kind,
    initial: rows.find(([, , , , mark]) => mark === "initial")?.[0],
    states: rows.map(([name, stateClass, , summary, mark]) => {
      return {
        name,
        class: stateClass,
        terminal: mark === "terminal",
        resting: mark === "resting" || undefined,
        summary,
      };
    }),
    transitions: rows.flatMap(([from, , next]) => (next ? next.split(" ").map((to) => ({ from, to })) : [])),
  };
}

function linesOf({ kind, initial, states, transitions }: Machine): string[] {
  const rows = states.map(({ name, class: stateClass, terminal, resting, summary }) => {
    const next = transitions.filter(({ from }) => from === name).map(({ to }) => to);
    const marks = [stateClass, terminal && "terminal", resting && "resting"].filter(Boolean).join(", ");
    return [`  ${name}`, marks, next.length > 0 ? `${summary}; then ${next.join(", ")}` : summary];
  });
  return [initial ? `${kind} (initial ${initial})` : kind, ...table(rows), ""];
}

export const lifecycle = (): Reply =>
  reply(Object.entries(MACHINES).map(machineOf), (machines) => machines.flatMap(linesOf).slice(0, -1));
