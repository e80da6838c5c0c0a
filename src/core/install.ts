import type { Environment } from "./environment.js";
import type { History } from "./history.js";
import type { JsonObject } from "./json.js";
import type { Session } from "./session.js";

/** A file that an agent reads when it starts. It need not exist. */
export interface SettingsFile {
  path: string;
  syntax: "json" | "toml";
  scope: "managed" | "user" | "project";
  /** Its `hooks` key is read. */
  hooks?: boolean;
  /** The keys under which it may list MCP servers. */
  serverKeys?: readonly string[];
  /** The agent writes it, and it may hold credentials: it is never edited and never shown. */
  agentOwned?: boolean;
  /** The agent reads an empty file as one with no settings. */
  mayBeEmpty?: boolean;
}

export interface Settings extends SettingsFile {
  data: JsonObject;
}

/** What an agent's description of itself is worked out from. */
export interface Setup {
  env: Environment;
  workspace: string;
  /** The files that parse, from the lowest precedence to the highest. */
  settings: readonly Settings[];
}

/** A value, and the file or variable that it comes from. */
export interface Sourced {
  value: string;
  source: string;
}

export interface HookRules {
  events: readonly string[];
  /** Set where the agent drops whatever has another key or type, or an event that is not in CamelCase. */
  strict?: { groupKeys: readonly string[]; handlerKeys: readonly string[] };
}

export interface Credentials {
  /** Provider names, each with where its credential is. Never a value. */
  found: Sourced[];
  /** A variable that the selected provider needs and that is not set. */
  missingVariable?: string;
  /** A place that may hold one and is not looked into, such as a keychain. */
  uninspected?: string;
}

export interface Plugin {
  name: string;
  enabled: boolean;
  /** Where it is said to be installed. */
  path?: string;
}

/** A record that some process had a session open. */
export interface ProcessHint {
  pid: number;
  source: string;
  running: boolean;
  /** It is from another PID namespace, so whether it runs cannot be seen from here. */
  foreign?: boolean;
}

export interface LockLayout {
  /** The lock file's body names its owner. */
  holdsPid?: boolean;
  /** False for a session of a version that takes no lease, so that a missing lock means nothing. */
  isTaken?(session: Session, version: string | undefined): boolean;
  /** Owner-control files of earlier versions. */
  legacyFiles?(session: Session): string[];
  /** For an agent without a lock. */
  processHints?(session: Session, env: Environment): ProcessHint[];
}

/** Where an agent keeps what, and how it reads it. The checks in src/install/ know nothing else of it. */
export interface Install {
  /** The names of its binary, the current one first. */
  programs: readonly string[];
  configRoot(env: Environment): string;
  dataRoot(env: Environment): string;
  /** From the lowest precedence to the highest. Without a workspace, only those of the user and the machine. */
  settingsFiles(env: Environment, workspace?: string): SettingsFile[];
  /** Settings for one workspace that are kept inside a file of the user's. */
  workspaceSettings?(settings: readonly Settings[], workspace: string): Settings[];

  credentials(setup: Setup): Credentials;
  /** What to do when there are none. */
  signIn: string;
  /** Undefined where it cannot be told from the files. */
  isTrusted(setup: Setup): boolean | undefined;
  /** What the agent does in a workspace that is not trusted. */
  whenUntrusted: string;
  /** `undefinedProvider` is a provider that is selected, and neither built in nor defined. */
  selection(setup: Setup): { model?: Sourced; baseUrl?: Sourced; undefinedProvider?: Sourced };

  /** Files and folders of which only the metadata is reported. One that is left out is not kept by this agent. */
  stores(env: Environment): { catalog?: string[]; memory?: string[]; crashes?: string[] };
  skillFolders(setup: Setup): { path: string; scope: "user" | "project" }[];
  plugins(setup: Setup): Plugin[];
  /** Absent if its settings files hold no hooks. */
  hookRules?: HookRules;
  /** A server that has a `url` is skipped unless it also has this key. */
  remoteServerKey?: string;
  /** Where it records that an MCP server did not start, if anywhere. */
  serverLog?: string;

  /** The variables that it reads. */
  variables: readonly string[];
  /** Matches every variable that belongs to this product. */
  ownVariable: RegExp;
  /** The variable through which it tells its own commands which session runs them. */
  currentSession?: { variable: string; holds: "path" | "id" };
  lock: LockLayout;
  /** It finds a session only from that session's workspace. */
  resumesInWorkspace?: boolean;
  /** Present where the rules of its stored conversation are known well enough to write one. */
  history?(): Promise<History>;
}

export interface ConfigFault {
  path: string;
  line?: number;
  column?: number;
  cause: string;
  /** `dropped`: the file parses, and holds a hook or a server that the agent will not load. */
  kind: "syntax" | "dropped";
}

/** What is confirmed to be wrong in an agent's settings. */
export interface InstallFaults {
  config: ConfigFault[];
  /** Hooks whose program does not exist. */
  missingHooks: { path: string; event: string; matcher?: string; program: string }[];
}
