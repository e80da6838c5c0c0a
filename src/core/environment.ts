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
  /** For an agent that was renamed, and keeps a store under each name: the name whose store comes first. */
  preferredAlias?: string;
  /** Take whole ids only, read only the agent's current store, and fail on a damaged file instead of reading on. */
  strict?: boolean;
}
