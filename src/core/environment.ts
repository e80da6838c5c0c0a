/** The bins that stand in for an agent's own doctor. */
export const STAND_INS = ["serf-doctor", "evener-doctor"] as const;
export type StandIn = (typeof STAND_INS)[number];

/** Everything outside the arguments that a command may depend on. Plain data, so a test or a worker can supply it. */
export interface Environment {
  home: string;
  cwd: string;
  vars: Readonly<Record<string, string | undefined>>;
  platform: string;
  /** Milliseconds since the epoch. */
  now: number;
  /** From `--state-dir`: stands in for the data root of every runtime. */
  stateDir?: string;
  /** From `--runtime`: look at this runtime alone. */
  runtime?: string;
  /** The agent's own doctor, where we were called by its name: its rules for finding and refusing files apply. */
  standsInFor?: StandIn;
}
