import { setTimeout as sleep } from "node:timers/promises";
import type { Environment } from "../../core/environment.js";
import { safeData, safeJson } from "../../privacy/gate.js";
import { wrap } from "../../terminal/layout.js";
import { isTerminal, print, printWarning } from "../../terminal/stdio.js";
import { terminalStyle } from "../../terminal/style.js";
import { notification } from "./notify.js";
import { needsUser, type SessionStatus } from "./row.js";
import { type Status, type StatusOptions, status } from "./run.js";
import { renderStatus, STATE_WORDS, sessionLines, shortWorkspace } from "./text.js";

const INTERVAL_MS = 2000;

type Show = (result: Status, changed: SessionStatus[], before: Status | undefined) => void;

/** A turn may begin and end between two looks, so a wait that started anew is a change too. */
const stateKey = ({ state, since }: SessionStatus): string =>
  state.startsWith("waiting") ? `${state} ${since}` : state;
const changeKey = (row: SessionStatus): string => [stateKey(row), ...row.findings.map((one) => one.signature)].join();

const rowIn = (result: Status | undefined, { ref }: SessionStatus): SessionStatus | undefined =>
  result?.sessions.find((row) => row.ref === ref);

function changesSince(before: Status | undefined, result: Status): SessionStatus[] {
  const changed = result.sessions.filter((row) => {
    const earlier = rowIn(before, row);
    return !earlier || changeKey(earlier) !== changeKey(row);
  });
  const gone = (before?.sessions ?? []).filter((row) => !rowIn(result, row));
  return [
    ...changed,
    ...gone.map((row) => ({ ...row, state: "ended" as const, since: result.checked_at, detail: null })),
  ];
}

function onScreen(env: Environment): Show {
  return (result, changed, before) => {
    const [shown, style] = [safeData(result), terminalStyle()];
    const lines = [...renderStatus(shown, style), ...(shown.warnings ?? []).flatMap((text) => wrap(text, style.width))];
    const room = Math.max(2, (process.stdout.rows || Infinity) - 1);
    console.clear();
    print(`${(lines.length > room ? [...lines.slice(0, room - 1), "…"] : lines).join("\n")}\n`);
    for (const row of before ? changed : []) {
      const earlier = rowIn(before, row);
      if (needsUser(row.state) && (!earlier || stateKey(earlier) !== stateKey(row)))
        print(notification(`${shortWorkspace(row, env.home)}: ${STATE_WORDS[row.state]}`, env));
    }
  };
}

function asLines(asJson: boolean): Show {
  return (result, changed, before) => {
    for (const { path, error } of result.unreadable)
      if (!before?.unreadable.some((one) => one.path === path)) printWarning(`cannot read ${path}: ${error}`);
    for (const warning of result.warnings ?? []) if (!before?.warnings?.includes(warning)) printWarning(warning);
    const lines = asJson
      ? changed.map((row) => safeJson({ ...row, checked_at: result.checked_at, warnings: result.warnings }))
      : sessionLines(safeData(changed), safeData(result), terminalStyle());
    for (const line of lines) print(`${line}\n`);
  };
}

/** Runs until it is interrupted. A terminal gets a screen that is kept current, and anything else a line for each change. */
export async function follow(env: Environment, options: StatusOptions, asJson: boolean): Promise<never> {
  const show = !asJson && isTerminal("stdout") ? onScreen(env) : asLines(asJson);
  for (let before: Status | undefined; ; await sleep(INTERVAL_MS)) {
    const result = await status({ ...env, now: Date.now() }, options);
    show(result, changesSince(before, result), before);
    before = result;
  }
}
