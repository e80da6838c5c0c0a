import { put } from "../support/cli.js";

/** Each points an agent's real program at a mock provider, and returns the variables that it then needs. */

export const configureClaudeCode = (home, url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: "a-key-for-the-mock",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_TMPDIR: home,
});

export function configureCodex(home, url) {
  const config = [
    'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false',
    "[analytics]\nenabled = false",
    "[features]\nplugins = false\napps = false\ndaemon_auto_start = false\ndaemon_updates = false",
    `[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
  ];
  put(`${home}/.codex/config.toml`, config.join("\n"));
  return {};
}

export function configureOpencode(home, url, more = {}) {
  const options = { baseURL: `${url}/v1`, apiKey: "{file:key.txt}" };
  const provider = { mock: { npm: "@ai-sdk/anthropic", options, models: { m1: {} } } };
  put(`${home}/.config/opencode/opencode.json`, JSON.stringify({ model: "mock/m1", provider, ...more }));
  put(`${home}/.config/opencode/key.txt`, "a-key-for-the-mock");
  return { OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" };
}
