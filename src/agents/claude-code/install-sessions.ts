import { join } from "node:path";
import { caught, FileError } from "../../core/errors.js";
import type { SessionKeeping } from "../../core/install.js";
import { asNumber, asString } from "../../core/json.js";
import { readHead } from "../../io/records.js";
import { DAY_MS } from "../../util/format.js";
import { historyInLines } from "../kit/prompt-history.js";
import { fileSetting, winningValue } from "../kit/setup.js";
import { root } from "./install-state.js";

const DEFAULT_DAYS = 30;
/** Bookkeeping comes before the first record that names the folder. */
const HEAD_RECORDS = 12;

export const sessionKeeping: SessionKeeping = {
  originOf({ path, bucket }) {
    const head = caught(FileError, () => readHead(path, HEAD_RECORDS));
    const workspace = head instanceof FileError ? undefined : head.map(({ cwd }) => asString(cwd)).find(Boolean);
    // A session that was taken to another folder lies in that folder's bucket, and is listed there.
    const isStillThere = workspace?.replace(/[^a-zA-Z0-9]/g, "-").slice(0, 200) === bucket.slice(0, 200);
    return isStillThere ? { workspace } : {};
  },
  promptHistory: historyInLines(
    (env) => join(root(env), "history.jsonl"),
    ({ sessionId, timestamp, display }) => ({ sessionId, time: asNumber(timestamp), text: display }),
  ),
  retention({ env, settings }) {
    // A start in any project sweeps the logs of all, so one project's longer period protects nothing.
    const everywhere = settings.filter(({ scope, hooks }) => hooks && scope !== "project");
    const days = asNumber(winningValue(everywhere, "cleanupPeriodDays"));
    const here = asNumber(winningValue(settings, "cleanupPeriodDays")) ?? Infinity;
    const users = fileSetting(everywhere, "cleanupPeriodDays") ?? join(root(env), "settings.json");
    const files = new Set([users, fileSetting(settings, "cleanupPeriodDays") ?? users]);
    return {
      setting: "cleanupPeriodDays",
      maxAgeMs: Math.min(days ?? DEFAULT_DAYS, here) * DAY_MS,
      isDefault: days === undefined && here > DEFAULT_DAYS,
      remedy: `To keep logs, set cleanupPeriodDays to 3650 in ${[...files].join(" and ")} before Claude Code next starts.`,
    };
  },
  afterMove: ({ id }) => ({
    cause: "Claude Code lists and continues only the sessions of the folder that it starts in",
    remedy: "In the new folder, resume by id.",
    command: ["claude", "--resume", id],
  }),
};
