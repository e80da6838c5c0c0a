import { doctorCommand } from "../../sessions/read.js";
import { formatDuration } from "../../util/format.js";
import type { HookStatus } from "../hook-status.js";
import { failsOnWindows, runsOwnHook, withoutFallback } from "../own-hook/command.js";
import { ownHookEvents, ownHookRuns, whyNoTraces } from "../own-hook/traces.js";
import { commandFault } from "../programs.js";
import type { ExaminedInstall, LayerCheck } from "./check.js";

type HookHealth = Omit<LayerCheck, "layer">;

function whyNotRunning(
  hooks: readonly HookStatus[],
  subject: ExaminedInstall,
  reinstall: Partial<LayerCheck>,
): HookHealth | undefined {
  const { install, runtime } = subject;
  const gone = hooks.flatMap(({ command = "" }) => commandFault(withoutFallback(command), install, subject) ?? [])[0];
  if (gone) return { status: "warn", detail: `is installed, but ${gone.path} ${gone.fault}`, ...reinstall };
  if (subject.env.platform === "win32" && hooks.some(({ command = "" }) => failsOnWindows(command, runtime)))
    return { status: "warn", detail: "is installed, but PowerShell cannot run its command", ...reinstall };
  const missing = ownHookEvents(runtime).filter((event) => !hooks.some((hook) => hook.event === event));
  if (missing.length > 0) return { status: "warn", detail: `is not installed for ${missing.join(", ")}`, ...reinstall };
  const idle = hooks.find(({ runs }) => !runs);
  if (!idle) return undefined;
  if (idle.dropped || !idle.enabled || (idle.approval ?? "given") === "given")
    return {
      status: "warn",
      detail: `is installed, but does not run: ${idle.dropped ?? idle.unmatched?.cause ?? "it is switched off"}`,
    };
  return { status: "warn", detail: "is installed, but not approved", next: install.hookRules?.howToApprove };
}

function howItRuns(hooks: readonly HookStatus[], { env, runtime }: ExaminedInstall): HookHealth {
  const { workedAt, failedAt, error } = ownHookRuns(env, runtime);
  const ago = (time: number): string => `${formatDuration(Math.max(1000, env.now - time))} ago`;
  const state = `is installed${hooks.some(({ approval }) => approval) ? " and approved" : ""}`;
  const obstacle = whyNoTraces(env);
  if (obstacle)
    return { status: "warn", detail: `${state}, but is slow and may repeat itself without its cache: ${obstacle}` };
  if (failedAt > workedAt)
    return { status: "warn", detail: `${state}, but its last run failed ${ago(failedAt)}: ${error}` };
  if (workedAt === 0) return { status: "info", detail: `${state}, and is not known to have run yet` };
  const earlier = error === undefined ? "" : `; its last error was ${ago(failedAt)}: ${error}`;
  return { status: "ok", detail: `${state}, and last worked ${ago(workedAt)}${earlier}` };
}

/** Whether our hook is installed, trusted and working. It is silent when it fails, so only this tells. */
export function checkOwnHook(subject: ExaminedInstall): LayerCheck[] {
  const { runtime, env } = subject;
  if (!runtime.hook) return [];
  const hooks = subject.hooks.filter(({ command }) => runsOwnHook(command));
  const steers = hooks.some(({ command }) => command?.includes("--steer"));
  const command = doctorCommand(["hook", "install", runtime.name, ...(steers ? ["--steer"] : [])], env);
  const health: HookHealth =
    hooks.length === 0
      ? { status: "info", detail: "is not installed" }
      : (whyNotRunning(hooks, subject, { next: "Install it again.", command }) ?? howItRuns(hooks, subject));
  return [{ layer: "hooks", ...health, detail: `agent-doctor's hook ${health.detail}` }];
}
