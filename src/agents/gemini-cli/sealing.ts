import { existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { asObject, asString, parseJson } from "../../core/json.js";
import { CannotSeal, type Sealing } from "../../core/sealing.js";
import { refusePolicy, requireVersion } from "../kit/sealing.js";
import { fromSettings, winningValue } from "../kit/setup.js";
import { install } from "./install.js";
import { configRoot } from "./store.js";

/** Gemini CLI saves every conversation, and no option stops that. So it gets a home of its own, with links to the login. */

const FIRST_SEALABLE = "0.72.0";
const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env", "../.env"];
const SETTINGS = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  privacy: { usageStatisticsEnabled: false },
  general: { maxAttempts: 2 },
};

export const sealing: Sealing = {
  destination(setup, used, chosen) {
    const { model, baseUrl } = install.selection(setup);
    const isVertex = fromSettings(setup.settings, "security", "auth", "selectedType")?.value === "vertex-ai";
    const name = baseUrl?.value ?? (isVertex ? "Vertex AI" : "Google");
    return { name, provider: "google", model: chosen ?? used?.model ?? model?.value };
  },
  async prepare(preparation) {
    const { setup, destination, scratch, role, write } = preparation;
    if (!destination.model)
      throw new CannotSeal("it would send the text to a second model first; name one with --model");
    refusePolicy(setup, ["hooks", "mcpServers", "tools"]);
    await requireVersion(preparation, FIRST_SEALABLE);
    const security = { auth: winningValue(setup.settings, "security", "auth") };
    const root = dirname(write(join(".gemini", "settings.json"), JSON.stringify({ ...SETTINGS, security })));
    for (const name of LOGIN_FILES) {
      const login = join(configRoot(setup.env), name);
      if (existsSync(login)) symlinkSync(login, join(root, name));
    }
    return {
      args: ["--skip-trust", "--output-format", "json", "--model", destination.model],
      vars: {
        GEMINI_CLI_HOME: scratch,
        GEMINI_SYSTEM_MD: write("role.md", role),
        GEMINI_CLI_NO_RELAUNCH: "true",
        // It writes each failed request, with its text, to the temporary folder.
        TMPDIR: scratch,
      },
    };
  },
  read: (stdout) => ({ answer: asString(asObject(parseJson(stdout)).response) }),
};
