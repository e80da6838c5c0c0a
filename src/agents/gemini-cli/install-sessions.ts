import { join } from "node:path";
import type { SessionKeeping } from "../../core/install.js";
import { asArray, asNumber, asObject, asTime, own, parseJson } from "../../core/json.js";
import { textIfReadable } from "../../io/files.js";
import { DAY_MS, HOUR_MS } from "../../util/format.js";
import { fileSetting, visibleNames, winningValue } from "../kit/setup.js";
import { configRoot, workspaceOf } from "./store.js";

const UNIT_MS = { h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS, m: 30 * DAY_MS };

export const sessionKeeping: SessionKeeping = {
  originOf: (session) => ({ workspace: workspaceOf(session) }),
  promptHistory: {
    place: (env) => join(configRoot(env), "tmp", "*", "logs.json"),
    read(env, add) {
      const projects = join(configRoot(env), "tmp");
      for (const name of visibleNames(projects))
        for (const entry of asArray(parseJson(textIfReadable(join(projects, name, "logs.json"))))) {
          const { sessionId, timestamp, message } = asObject(entry);
          add({ sessionId, time: asTime(timestamp) ?? undefined, text: message });
        }
    },
  },
  retention({ env, settings }) {
    const setting = (key: string): unknown => winningValue(settings, "general", "sessionRetention", key);
    const [, count, unit = ""] = /^(\d{1,9})([hdwm])$/.exec(String(setting("maxAge") ?? "30d")) ?? [];
    const maxAgeMs = Number(count) * (own(UNIT_MS, unit) ?? 0);
    // With an age that it cannot read, it deletes nothing.
    if (setting("enabled") === false || !maxAgeMs) return undefined;
    const file =
      fileSetting(settings, "general", "sessionRetention", "enabled") ?? join(configRoot(env), "settings.json");
    return {
      setting: "general.sessionRetention",
      maxAgeMs,
      maxCount: asNumber(setting("maxCount")),
      isDefault: ["enabled", "maxAge", "maxCount"].every((key) => setting(key) === undefined),
      remedy: `To keep logs, set general.sessionRetention.enabled to false in ${file} before Gemini CLI next starts in their project.`,
    };
  },
  afterMove: ({ path }) => ({
    cause: "Gemini CLI lists and resumes only the sessions of the folder that it starts in",
    remedy: "In the new folder, load the log from its file.",
    command: ["gemini", "--session-file", path],
  }),
};
