import fs from "node:fs";
import path from "node:path";
import { filesUnder, homeWith, put, truthOf } from "./cli.js";

/** Credentials of no known shape: only keeping them out by design can pass a test. */
export const PLANTED = ["plum-orchard-lantern", "velvet-otter-parade", "copper-finch-meadow", "amber-walrus-canyon"];
const [STORED, IN_URL, IN_SERVER, IN_VARIABLE] = PLANTED;
const URL_WITH_SECRETS = `https://user:${IN_URL}@gateway.example/v1?k=${IN_URL}`;
const pretty = (data) => `${JSON.stringify(data, null, 2)}\n`;
const server = { command: "sh", env: { DB: IN_SERVER } };
const hooks = (home) => ({ Stop: [{ hooks: [{ type: "command", command: `touch ${home}/hook-ran` }] }] });
const withTrailingComma = (text) => text.replace(`"${IN_SERVER}"`, "$&,");
const withOpenString = (text) => text.replace(`${IN_URL}"`, IN_URL);

/** For each agent: a healthy install's files, and one slip that breaks its settings. */
export const AGENTS = {
  "claude-code": {
    program: "claude",
    scenario: "claude-code/ok-subagent",
    settings: ".claude/settings.json",
    provider: "claude.ai",
    variable: "ANTHROPIC_API_KEY",
    files: (home) => ({
      ".claude/settings.json": pretty({
        model: "m1",
        env: { ANTHROPIC_BASE_URL: URL_WITH_SECRETS, DB: IN_SERVER },
        hooks: hooks(home),
        futureKey: 1,
      }),
      ".claude/.credentials.json": pretty({ claudeAiOauth: { accessToken: STORED } }),
      ".claude.json": pretty({ mcpServers: { db: server } }),
    }),
    slip: withTrailingComma,
  },
  codex: {
    program: "codex",
    scenario: "codex/ok-subagent",
    settings: ".codex/config.toml",
    provider: "chatgpt",
    variable: "CODEX_API_KEY",
    files: (home) => ({
      ".codex/config.toml": `# my notes\nmodel = "m1"\nopenai_base_url = "${URL_WITH_SECRETS}"\nfuture_key = 1\n[mcp_servers.db]\ncommand = "sh"\nenv = { DB = "${IN_SERVER}" }\n`,
      ".codex/hooks.json": pretty({ hooks: hooks(home) }),
      ".codex/auth.json": pretty({ tokens: { access_token: STORED } }),
    }),
    slip: withOpenString,
  },
  muse: {
    program: "muse",
    scenario: "muse/ok-subagents",
    settings: ".config/muse/settings.json",
    provider: "meta",
    variable: "META_API_KEY",
    files: (home) => ({
      ".config/muse/settings.json": pretty({
        schema_version: 1,
        model: "m1",
        endpoint_transport: { base_url: URL_WITH_SECRETS },
        mcp_servers: { db: server },
        hooks: hooks(home),
        futureKey: 1,
      }),
      ".config/muse/auth.json": pretty({ providers: { meta: { value: STORED } } }),
      ".local/share/muse/crashes/1.txt": STORED,
      ".local/share/muse/memory/notes.md": STORED,
    }),
    slip: withTrailingComma,
  },
  serf: {
    program: "evener",
    scenario: "serf/evener-ok-tree",
    settings: ".config/evener/providers.toml",
    provider: "gateway",
    variable: "EVENER_HUB_TOKEN",
    files: () => ({
      ".config/evener/launch.toml": 'model = "gateway/m1"\n',
      ".config/evener/providers.toml": `# my notes\n[providers.gateway]\nbase_url = "${URL_WITH_SECRETS}"\nfuture_key = 1\n`,
      ".config/evener/credentials.toml": `[providers.gateway]\napi_key = "${STORED}"\n`,
      ".config/evener/mcp.json": pretty({ mcpServers: { db: server } }),
    }),
    slip: withOpenString,
  },
};

export function putProgram(file, script) {
  fs.chmodSync(put(file, `#!/bin/sh\n${script}\n`), 0o755);
  return file;
}

/** A home with the agent installed. Its stand-in binary writes to HOME on every start, as real ones do. */
export function installOf(name, { broken = false } = {}) {
  const agent = AGENTS[name];
  const home = homeWith(agent.scenario);
  for (const [file, text] of Object.entries(agent.files(home))) put(path.join(home, file), text);
  const settings = path.join(home, agent.settings);
  const healthyText = fs.readFileSync(settings, "utf8");
  if (broken) put(settings, agent.slip(healthyText));
  const bin = `${home}.bin`;
  putProgram(path.join(bin, agent.program), `touch "$HOME/started"; echo "${agent.program} 1.2.3"`);
  const env = { PATH: `${bin}:/usr/bin:/bin`, [agent.variable]: IN_VARIABLE };
  return { home, bin, settings, healthyText, options: { env }, ref: `${name}:${truthOf(agent.scenario).session}` };
}

/** A home with one scenario, and its main session. */
export function sessionOf(scenario) {
  const home = homeWith(scenario);
  const truth = truthOf(scenario);
  const isLog = new RegExp(`${truth.session}(?:/session|\\.transcript)?\\.jsonl$`);
  const log = filesUnder(home).find((file) => isLog.test(file));
  return { home, truth, log, id: truth.session, ref: `${truth.runtime}:${truth.session}` };
}

export const recordsOf = (file) =>
  fs
    .readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
