import { dirname, join, resolve } from "node:path";
import type { Setup } from "../../core/install.js";
import { asObject, asString, type JsonObject, own, valueAt } from "../../core/json.js";
import { CannotSeal, type Sealing } from "../../core/sealing.js";
import { expandHome } from "../../util/home.js";
import { recordsIn, refusePolicy, requireVersion } from "../kit/sealing.js";
import { fromSettings } from "../kit/setup.js";

/**
 * No option keeps opencode from loading the user's plugins, tools and servers. So it gets a configuration folder of its
 * own, with only the one provider's settings. The login lies in its data folder, which stays.
 */

const VERSIONS = { least: "1.19.5", below: "2.0.0" };
const AGENT = "agent-doctor";
const VARIABLES = {
  OPENCODE_DB: ":memory:",
  OPENCODE_DISABLE_PROJECT_CONFIG: "1",
  OPENCODE_DISABLE_CLAUDE_CODE: "1",
  OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_CONFIG_DIR: undefined,
  OPENCODE_CONFIG_CONTENT: undefined,
  OPENCODE_PERMISSION: undefined,
};

/** `{file:…}` is relative to the settings file, and the copy lies elsewhere. */
function withWholePaths(value: unknown, folder: string, home: string): string {
  const whole = (path: string): string => resolve(folder, expandHome(path, home));
  return JSON.stringify(value).replace(
    /\{file:((?:~\/|\.|\w{2})[^}"]{0,400})\}/g,
    (_, path: string) => `{file:${JSON.stringify(whole(path)).slice(1, -1)}}`,
  );
}

/** The provider's settings, which must all stand in one file: a merge that differed from opencode's could lose its address. */
function settingsOf(provider: string, { settings, env }: Setup): JsonObject {
  const files = settings.filter(({ data, scope }) => scope === "user" && valueAt(data, ["provider", provider]));
  const [file, other] = files;
  if (other || env.vars.OPENCODE_CONFIG_CONTENT)
    throw new CannotSeal(`the settings of ${provider} may be spread over several places`);
  if (!file) return {};
  return {
    [provider]: JSON.parse(withWholePaths(valueAt(file.data, ["provider", provider]), dirname(file.path), env.home)),
  };
}

export const sealing: Sealing = {
  destination(setup, used, chosen) {
    const ofSession = used?.provider && used.model ? `${used.provider}/${used.model}` : undefined;
    const [provider, ...parts] = (chosen ?? ofSession ?? fromSettings(setup.settings, "model")?.value ?? "").split("/");
    if (!provider || parts.length === 0)
      throw new CannotSeal("it would pick a provider by itself; name one with --model PROVIDER/MODEL");
    const address = fromSettings(setup.settings, "provider", provider, "options", "baseURL");
    return { name: address?.value ?? provider, provider, model: parts.join("/") };
  },
  async prepare(preparation) {
    const { setup, destination, scratch, role, write } = preparation;
    const { provider = "", model } = destination;
    refusePolicy(setup, ["mcp", "plugin", "permission", "agent"]);
    if (
      setup.settings.some(
        ({ data, agentOwned }) =>
          agentOwned && Object.values(data).some((login) => asObject(login).type === "wellknown"),
      )
    )
      throw new CannotSeal("it takes settings from your organisation's server, which may add MCP servers");
    await requireVersion(preparation, VERSIONS.least, VERSIONS.below);
    const permission = { "*": "deny" };
    const config = {
      provider: settingsOf(provider, setup),
      enabled_providers: [provider],
      share: "disabled",
      snapshot: false,
      compaction: { auto: false },
      permission,
      agent: { [AGENT]: { mode: "primary", prompt: role, permission } },
    };
    const places = {
      OPENCODE_CONFIG: write("opencode.json", JSON.stringify(config)),
      XDG_CONFIG_HOME: join(scratch, "config"),
      // It would also load `~/.opencode`.
      OPENCODE_TEST_HOME: scratch,
    };
    return {
      args: [
        "run",
        "--pure",
        "--agent",
        AGENT,
        "--title",
        "review",
        "--format",
        "json",
        "--model",
        `${provider}/${model}`,
      ],
      vars: { ...VARIABLES, ...places },
    };
  },
  read(stdout) {
    const records = recordsIn(stdout);
    const error = asObject(records.findLast(({ type }) => type === "error")?.error);
    const failure = asString(asObject(error.data).message ?? own(error, "name"));
    return { failure, answer: asString(asObject(records.findLast(({ type }) => type === "text")?.part).text) };
  },
};
