import { join } from "node:path";
import type { LostProvider, SessionKeeping, Setup } from "../../core/install.js";
import { asNumber, asObject, asString } from "../../core/json.js";
import { textIfReadable } from "../../io/files.js";
import { peekRecord } from "../../io/records.js";
import { historyInLines } from "../kit/prompt-history.js";
import { settingsAt, visibleNames, winningValue } from "../kit/setup.js";
import { hasProvider, providerOf } from "./install-auth.js";
import { parentage, rootOf, roots } from "./store.js";

/** Without a config.toml of the user's, the logs are from elsewhere or the provider is given at each start. */
function lostProvider(name: string, setup: Setup): LostProvider | undefined {
  const root = roots(setup.env)[0] ?? "";
  const config = join(root, "config.toml");
  if (hasProvider(name, setup) || !settingsAt(setup.settings, config)) return undefined;
  const table = `model_providers.${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)}`;
  const profiles = visibleNames(root).filter((file) => file.endsWith(".config.toml"));
  if (profiles.some((file) => textIfReadable(join(root, file)).includes(table))) return undefined;
  if (Object.keys(asObject(winningValue(setup.settings, "model_providers"))).length === 0)
    return {
      isReplaced: false,
      cause: `the provider ${name} is not defined in config.toml, and without it Codex neither lists nor resumes a session that ran on it`,
      remedy: `If you give it with -c at each start, resume with the same options. Otherwise add [${table}] to ${config}, and resume by id.`,
    };
  return {
    isReplaced: true,
    cause: `the provider ${name} is no longer defined, and Codex neither lists nor resumes a session that ran on it`,
    remedy: `Add [${table}] to ${config} again, with the settings of the provider that replaced it, or give it with -c, and resume by id.`,
  };
}

export const sessionKeeping: SessionKeeping = {
  originOf({ path }) {
    const meta = asObject(peekRecord(path).payload);
    const { parentId, helper } = parentage(meta);
    return parentId || helper ? {} : { workspace: asString(meta.cwd), provider: asString(meta.model_provider) };
  },
  promptHistory: historyInLines(
    (env) => join(roots(env)[0] ?? "", "history.jsonl"),
    ({ session_id, ts, text }) => ({ sessionId: session_id, time: (asNumber(ts) ?? 0) * 1000, text }),
  ),
  afterMove: ({ id }) => ({
    cause: "Codex lists only the sessions of the folder that it starts in, unless it is given --all",
    remedy: "In the new folder, resume by id with --cd, or it may go on in the folder that is gone.",
    command: ["codex", "resume", "--cd", ".", id],
  }),
  archived: ({ id, path }) =>
    path.startsWith(join(rootOf(path) ?? "", "archived_sessions"))
      ? {
          cause: "Codex neither lists nor resumes a session that is archived",
          remedy: "Unarchive it first.",
          command: ["codex", "unarchive", id],
        }
      : undefined,
  lostProvider,
  whyUnlisted:
    (setup) =>
    (_session, { provider }) =>
      provider && provider !== providerOf(setup)
        ? {
            cause: `Codex lists only the sessions of the selected provider, and not those of ${provider}`,
            remedy: "Resume by id.",
          }
        : undefined,
};
