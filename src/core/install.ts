import type { Environment } from "./environment.js";
import type { JsonObject } from "./json.js";
import type { Session } from "./session.js";

/** A file that an agent reads when it starts. It need not exist. */
export interface SettingsFile {
  path: string;
  syntax: "json" | "toml";
  /** What the agent takes in this file beyond strict JSON. */
  allows?: readonly ("comments" | "trailing commas")[];
  scope: "managed" | "user" | "project";
  /** The agent reads hooks from this file. */
  hooks?: boolean;
  /** The keys under which the file may list MCP servers. */
  serverKeys?: readonly string[];
  /** The agent writes this file, which may hold credentials, so we never edit it and never show it. */
  agentOwned?: boolean;
  /** The agent reads an empty file as one with no settings. */
  mayBeEmpty?: boolean;
  /** Set for settings that a variable holds. `path` is then the variable's name. */
  text?: string;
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
  /** The agent's version, where it is known. */
  version?: string;
}

/** What an agent does not accept in a file that parses. `cause` names keys and never a value, which may be a secret. */
export interface Objection {
  /** `refused`: the agent does not start. `voided`: it ignores the whole file. `dropped`: it ignores this one setting. */
  effect: "refused" | "voided" | "dropped";
  cause: string;
  remedy?: string;
  /** The first version that is known to object. Earlier versions accepted the setting. */
  since?: string;
}

/** Why something that the user wrote has no effect, and what gives it one. */
export interface Flaw {
  cause: string;
  remedy: string;
}

/** What an agent's own rules make of a setup, where the general checks cannot see it. */
export interface Remark {
  layer: "settings" | "auth" | "model";
  status: "info" | "warn";
  detail: string;
  next?: string;
}

/** A value, and the file or variable that it comes from. */
export interface Sourced {
  value: string;
  source: string;
}

/** One handler, as a settings file declares it. */
export interface DeclaredHook {
  file: Settings;
  event: string;
  matcher?: string;
  group: JsonObject;
  handler: JsonObject;
  /** The index of its group in the event, and its own in the group. */
  position: readonly [number, number];
}

export interface HookState {
  enabled: boolean;
  /** For an agent that runs a hook only once the user has approved it. `changed`: it was edited since. */
  approval?: "given" | "missing" | "changed";
}

export interface HookRules {
  events: readonly string[];
  /** Keys of the `hooks` table that are settings, and no events. */
  otherKeys?: readonly string[];
  /** `events` is the whole list, so a hook under another name never runs. */
  complete?: boolean;
  /** Why the agent drops a hook that is well placed and has a type. */
  faultOf?(hook: DeclaredHook): string | undefined;
  /** Why a hook that is loaded can never fire. */
  matcherFault?(hook: { event: string; matcher: string }): Flaw | undefined;
  stateOf?(hook: DeclaredHook, setup: Setup): HookState;
  /** How the user approves a hook. */
  howToApprove?: string;
  /** The variable in which a hook finds the project's folder. */
  projectVariable?: string;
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
  /** Where a credential comes from that is used in place of a subscription's login. */
  overridesLogin?: string;
}

export interface Plugin {
  name: string;
  enabled: boolean;
  /** Where the agent's registry says that the plugin is installed. */
  path?: string;
}

/** Why an agent does not load an instruction file, or not all of it. */
export interface InstructionGap extends Flaw {
  /**
   * `cut`: it is over a limit. `untrusted`: it waits for the user's consent. `passed_over`: the agent takes another
   * file, or none of that name. `switched_off`: a setting says so. `missing`: something names it, and it is not there.
   * `misnamed`: its name is nearly one that the agent reads.
   */
  kind: "cut" | "untrusted" | "passed_over" | "switched_off" | "missing" | "misnamed";
  /** How much of its start is loaded all the same. */
  keptBytes?: number;
}

export interface InstructionFile {
  path: string;
  scope: "user" | "project";
  gap?: InstructionGap;
  /** It is loaded only once the agent works on certain files. */
  onDemand?: boolean;
}

/** The standing instructions of one agent in one workspace. */
export interface Instructions {
  /** The files that the agent considers, in the order of loading. */
  files: InstructionFile[];
  /** The project's folders in which it looks, and the names that it looks for there. */
  folders: readonly string[];
  names: readonly string[];
  /** The file in which a new line for the workspace belongs. It need not exist. */
  target: string;
  /** How to make it load a file that has another agent's name, in a folder where it has none of its own or has one. */
  howToLoad?(name: string, own: string | undefined): string | undefined;
  /** Set if it takes in the files that are named as `@path`, down to a `depth`. */
  imports?: { depth: number; gapOf(path: string, root: InstructionFile): InstructionGap | undefined };
  /** Further sources, which are not looked into. */
  uninspected?: string;
}

/** Where, and on which provider, a session began. */
export interface SessionOrigin {
  workspace?: string;
  provider?: string;
}

/** One line of the history that the agent keeps of what was typed, apart from its logs. */
export interface TypedPrompt {
  sessionId: unknown;
  time: number | undefined;
  text: unknown;
}

/** When the agent deletes logs by itself. */
export interface Retention {
  setting: string;
  maxAgeMs: number;
  /** Set if it also keeps only so many sessions of a project. */
  maxCount?: number;
  /** The user has not chosen the age, and so may not know of it. */
  isDefault: boolean;
  remedy: string;
}

export interface LostProvider extends Flaw {
  /** The settings define another in its place. If they do not, it may be one that is given at each start. */
  isReplaced: boolean;
}

/** How an agent keeps, lists and deletes its sessions. */
export interface SessionKeeping {
  /** It reads no more than the start of the log. */
  originOf(session: Session): SessionOrigin;
  promptHistory?: { place(env: Environment): string; read(env: Environment, add: (prompt: TypedPrompt) => void): void };
  /** Undefined if the agent deletes nothing. */
  retention?(setup: Setup): Retention | undefined;
  /** What becomes of a session whose folder has moved, and the command that goes on with it in the new folder. */
  afterMove(session: Session): Flaw & { command: string[] };
  /** Set if the user has put the session away, so that it resumes only after this command. */
  archived?(session: Session): (Flaw & { command: string[] }) | undefined;
  /** Why a session that ran on this provider does not resume. */
  lostProvider?(name: string, setup: Setup): LostProvider | undefined;
  /** Why the agent's own list leaves out a session of the workspace. `latest` gives the latest session there. */
  whyUnlisted?(
    setup: Setup,
    latest: () => Session | undefined,
  ): (session: Session, origin: SessionOrigin) => Flaw | undefined;
}

/** Where an agent keeps what, and how it reads it. The checks in src/install/ know nothing else of it. */
export interface Install {
  /** The names of the agent's binary, the current one first. */
  programs: readonly string[];
  configRoot(env: Environment): string;
  dataRoot(env: Environment): string;
  /** From the lowest precedence to the highest. Without a workspace, only those of the user and the machine. */
  settingsFiles(env: Environment, workspace?: string, version?: string): SettingsFile[];
  /** Settings for one workspace that are kept inside a file of the user's. */
  workspaceSettings?(settings: readonly Settings[], workspace: string): Settings[];
  instructions(setup: Setup): Instructions;
  sessionKeeping?: SessionKeeping;
  /** The keys that a remedy may set, with dots, and `*` for any name. None of them lets the agent do more. */
  harmlessKeys?: readonly string[];
  /** The version whose rules `validate` and `hookRules` follow, for each major version. */
  triedVersions?: readonly string[];
  /** What the agent objects to in one file, beyond its syntax. */
  validate?(file: Settings, setup: Setup): Objection[];
  /** Whether the agent opens a file at all, which may depend on trust. */
  reads?(file: SettingsFile, setup: Setup): boolean;
  /** The part of a file's settings that takes effect. */
  effectiveData?(file: Settings, setup: Setup): JsonObject;
  remarks?(setup: Setup): Remark[];
  /** Commands other than hooks that its settings name, each under its key. */
  helpers?(setup: Setup): (Sourced & { key: string; layer: "auth" | "settings" })[];
  /** Files that slow the agent down once they pass a size. */
  growingFiles?(env: Environment): { path: string; limit: number; holds: string; remedy: string }[];

  credentials(setup: Setup): Credentials;
  /** What to do when there are no credentials. */
  signIn: string;
  /** The agent's own commands, for advice that names them. */
  ownCommands?: { listSkills?: string; report?: string };
  /** Whether the workspace is trusted. Undefined where the files do not tell. */
  isTrusted(setup: Setup): boolean | undefined;
  /** What the agent does in a workspace that is not trusted. */
  whenUntrusted: string;
  /** `undefinedProvider` is a provider that is selected, and neither built in nor defined. */
  selection(setup: Setup): { model?: Sourced; baseUrl?: Sourced; undefinedProvider?: Sourced };

  /** Files and folders of which only the metadata is reported. One that is left out is not kept by this agent. */
  stores(env: Environment): { catalog?: string[]; memory?: string[]; crashes?: string[] };
  skillFolders(setup: Setup): { path: string; scope: "user" | "project" }[];
  /** The agent also finds skills in folders that only group others. */
  nestsSkills?: boolean;
  /** Why the agent does not load a skill. `fields` is undefined without front matter, and null if that is not YAML. */
  skillFault?(skill: { fields: JsonObject | null | undefined; hasByteOrderMark: boolean }): string | undefined;
  isSwitchedOff?(item: { kind: "skill" | "server"; name: string; path: string }, setup: Setup): boolean;
  plugins(setup: Setup): Plugin[];
  /** Absent if its settings files hold no hooks. */
  hookRules?: HookRules;
  /** A server that has a `url` is skipped unless it also has this key. */
  remoteServerKey?: string;
  /** Why the agent drops an MCP server that has a command or a url. */
  serverFault?(definition: JsonObject): string | undefined;
  /** Why it loads none of a file's servers. `validate` reports that once, for the file. */
  whyNoServers?(file: Settings): string | undefined;
  /** Where the agent records that an MCP server did not start, if anywhere. */
  serverLog?: string;

  /** The environment variables that the agent reads. */
  variables: readonly string[];
  /** Matches every variable that belongs to this product. */
  ownVariable: RegExp;
}

export interface ConfigFault {
  path: string;
  line?: number;
  column?: number;
  cause: string;
  kind: "syntax" | "never_fires" | Objection["effect"];
  remedy?: string;
  since?: string;
}

/** What lies between an agent and its provider. Each is the name of the variable or file that sets it, and no value. */
export interface Route {
  baseUrl?: string;
  proxy?: string;
  /** As in `Credentials`. */
  overridesLogin?: string;
}

/** What is confirmed to be wrong in an agent's settings. */
export interface InstallFaults {
  config: ConfigFault[];
  /** Hooks whose program does not exist. */
  missingHooks: { path: string; event: string; matcher?: string; program: string }[];
  routeIn?(workspace: string | undefined): Route;
  /** As in `SessionKeeping`, by the settings of that workspace and the rules of that version. */
  lostProvider?(name: string, workspace: string | undefined, version: string | undefined): LostProvider | undefined;
  /** As in `SessionKeeping`, by the settings of that workspace. */
  whyUnlisted?(
    workspace: string,
    latest: () => Session | undefined,
  ): ((session: Session, origin: SessionOrigin) => Flaw | undefined) | undefined;
}
