import { join } from "node:path";
import type { Credentials, Remark, Setup, Sourced } from "../../core/install.js";
import { valueAt } from "../../core/json.js";
import { isOlder } from "../../util/versions.js";
import { fromSettings, fromVariables, namesInEnvFile, winningValue } from "../kit/setup.js";
import { RESERVED_PROVIDERS, TRIED_VERSION } from "./install-rules.js";
import { roots } from "./store.js";

const STORED_LOGINS = {
  openai: ["OPENAI_API_KEY"],
  chatgpt: ["tokens", "access_token"],
  "personal access token": ["personal_access_token"],
  "agent identity": ["agent_identity"],
};

const isEarlier = ({ version }: Setup): boolean => isOlder(version, TRIED_VERSION);

/** Earlier versions let a key of the selected profile outrank the same key at the top. */
export function chosen(setup: Setup, key: string): Sourced | undefined {
  const { settings } = setup;
  const profile = isEarlier(setup) && fromSettings(settings, "profile")?.value;
  return (profile ? fromSettings(settings, "profiles", profile, key) : undefined) ?? fromSettings(settings, key);
}

export const providerOf = (setup: Setup): string => chosen(setup, "model_provider")?.value ?? "openai";

export function hasProvider(name: string, setup: Setup): boolean {
  const isBuiltIn = RESERVED_PROVIDERS.includes(name) || name.startsWith("amazon-bedrock");
  const wasBuiltIn = isEarlier(setup) && (name === "oss" || name === "ollama-chat");
  return isBuiltIn || wasBuiltIn || winningValue(setup.settings, "model_providers", name) !== undefined;
}

export function baseUrl(setup: Setup): Sourced | undefined {
  if (providerOf(setup) !== "openai")
    return fromSettings(setup.settings, "model_providers", providerOf(setup), "base_url");
  return (
    chosen(setup, "openai_base_url") ?? (isEarlier(setup) ? fromVariables(setup.env, "OPENAI_BASE_URL") : undefined)
  );
}

/** Where a variable is set: in `.env`, which Codex loads for all but its own variables, or in the shell. */
function sourceOfVariable({ env }: Setup, name: string): string | undefined {
  const path = join(roots(env)[0] ?? "", ".env");
  return namesInEnvFile(path).includes(name) && !name.startsWith("CODEX_") ? path : fromVariables(env, name)?.source;
}

export function credentials(setup: Setup): Credentials {
  const { settings } = setup;
  const provider = providerOf(setup);
  const inVariable = (name: string): Sourced[] => {
    const source = sourceOfVariable(setup, name);
    return source ? [{ value: provider, source }] : [];
  };
  const keyVariable = fromSettings(settings, "model_providers", provider, "env_key")?.value;
  if (keyVariable !== undefined) {
    const found = inVariable(keyVariable);
    // People paste the key itself here, so only what looks like a variable's name is repeated.
    const name = /^[A-Z][A-Z_]*(?:\d{1,3}[A-Z_]*)?$/.test(keyVariable)
      ? keyVariable
      : "the variable that env_key names";
    return { found, missingVariable: found.length === 0 ? name : undefined };
  }
  const token = fromSettings(settings, "model_providers", provider, "experimental_bearer_token");
  if (token) return { found: [{ value: provider, source: token.source }] };
  if (provider !== "openai" && winningValue(settings, "model_providers", provider, "requires_openai_auth") !== true)
    return { found: [], uninspected: `the provider ${provider}, which may need none` };
  const stored = Object.entries(STORED_LOGINS).flatMap(([value, keys]) => {
    const file = settings.find(({ agentOwned, data }) => agentOwned && valueAt(data, keys));
    return file ? { value, source: file.path } : [];
  });
  const variables = ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", ...(isEarlier(setup) ? ["OPENAI_API_KEY"] : [])];
  const store = fromSettings(settings, "cli_auth_credentials_store")?.value ?? "file";
  return {
    found: [...variables.flatMap(inVariable), ...stored],
    uninspected: store === "file" ? undefined : "the system keyring",
    overridesLogin:
      stored.some(({ value }) => value === "chatgpt") && setup.env.vars.CODEX_API_KEY
        ? "CODEX_API_KEY (in codex exec)"
        : undefined,
  };
}

/** Variables that people set for Codex, and that it no longer reads. */
export function remarks(setup: Setup): Remark[] {
  const { vars } = setup.env;
  if (isEarlier(setup) || providerOf(setup) !== "openai") return [];
  const found: Remark[] = [];
  if (vars.OPENAI_API_KEY && credentials(setup).found.length === 0) {
    const next = "To sign in with it, run `printenv OPENAI_API_KEY | codex login --with-api-key`.";
    found.push({ layer: "auth", status: "warn", detail: "OPENAI_API_KEY is set, and is ignored", next });
  }
  if (vars.OPENAI_BASE_URL && !baseUrl(setup)) {
    const next = "If it is meant for Codex, set openai_base_url in config.toml.";
    found.push({ layer: "model", status: "warn", detail: "OPENAI_BASE_URL is set, and is ignored", next });
  }
  return found;
}
