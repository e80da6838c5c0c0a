import type { Agent } from "../../core/agent.js";
import type { Install } from "../../core/install.js";
import { shellLine } from "../../util/shell-quote.js";
import type { HookStatus } from "../hook-status.js";
import type { LoadedSetup } from "../settings/setup.js";

/** In the order in which they fail: a fault in one explains faults in those after it. */
export type Layer =
  | "binary"
  | "roots"
  | "settings"
  | "auth"
  | "trust"
  | "model"
  | "catalog"
  | "sessions"
  | "memory"
  | "crashes"
  | "instructions"
  | "skills"
  | "plugins"
  | "hooks"
  | "mcp"
  | "variables"
  | "prices";

export type Confidence = "high" | "medium" | "low";

/** A skill, plugin, hook or server. Being found, on, trusted, valid and working are five separate questions. */
export interface Extension {
  name: string;
  /** The file or folder in which the extension was found. */
  discovery: string;
  activation: "enabled" | "disabled";
  trust: "trusted" | "untrusted" | "unknown";
  /** `ok`, or what is wrong. */
  validation: string;
  /** In the latest sessions. Null where the agent records none. */
  runtime_errors: number | null;
}

export interface LayerCheck {
  layer: Layer;
  /** `info` is a fact that is neither good nor bad. */
  status: "ok" | "info" | "warn" | "fail";
  detail: string;
  confidence?: Confidence;
  /** The next safe check. */
  next?: string;
  /** The command that `next` speaks of. */
  command?: string;
  path?: string;
  /** The version of a binary. */
  version?: string;
  line?: number;
  column?: number;
  items?: Extension[];
  /** Metadata only. */
  files?: { path: string; bytes: number; modified_at: string | null }[];
}

/** The install under examination. */
export interface ExaminedInstall extends LoadedSetup {
  runtime: Agent;
  install: Install;
  hooks: readonly HookStatus[];
  /** The files that `fix` would change. */
  mendable: ReadonlySet<string>;
}

export type Advice = string | { next: string; command: string };

/** `more` is the advice, or any further fields. */
export function checkOf(
  layer: Layer,
  status: LayerCheck["status"],
  detail: string,
  more?: string | Partial<LayerCheck>,
): LayerCheck {
  return { layer, status, detail, ...(typeof more === "string" ? { next: more } : more) };
}

export function failure(
  layer: Layer,
  confidence: Confidence,
  detail: string,
  advice: Advice,
  more?: Partial<LayerCheck>,
): LayerCheck {
  return { ...checkOf(layer, "fail", detail, advice), confidence, ...more };
}

export function lookAt(path: string): Advice {
  return { next: "Look at its type, owner and mode.", command: shellLine(["ls", "-ld", path]) };
}
