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
  /** The agent, by its name or an alias, whose own doctor this run stands in for. Only that agent looks at it. */
  standsInFor?: string;
}
