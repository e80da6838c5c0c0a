import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Credentials, Remark, Setup, Sourced } from "../../core/install.js";
import { own } from "../../core/json.js";
import { foldersUpFrom, textIfReadable } from "../../io/files.js";
import { fromSettings, namesInEnvFile, winningValue } from "../kit/setup.js";
import { isTrusted } from "./install-trust.js";
import { configRoot } from "./store.js";

export const PROVIDER_OF_VARIABLE = {
  GEMINI_API_KEY: "gemini",
  GOOGLE_API_KEY: "vertex",
  GOOGLE_APPLICATION_CREDENTIALS: "vertex",
};
const PROVIDER_OF_METHOD = { "oauth-personal": "google", "gemini-api-key": "gemini", "vertex-ai": "vertex" };
const METHOD_OF_SWITCH = { GOOGLE_GENAI_USE_GCA: "oauth-personal", GOOGLE_GENAI_USE_VERTEXAI: "vertex-ai" };
const VERTEX_NEEDS = "GOOGLE_API_KEY, or else GOOGLE_CLOUD_PROJECT with GOOGLE_CLOUD_LOCATION";
const NO_KEY: Remark = {
  layer: "auth",
  status: "warn",
  detail:
    "the selected method is gemini-api-key, and GEMINI_API_KEY is not set, so it starts only if the keychain holds a key",
  next: "If it asks for a key, set GEMINI_API_KEY in the shell or a .env file, or start gemini and run /auth.",
};

/** Where each variable is set. It loads only the first `.env` that it finds, from the workspace up and then at home. */
function sourcesOfVariables(setup: Setup): Map<string, string> {
  const { env, workspace } = setup;
  const names = isTrusted(setup) ? [join(".gemini", ".env"), ".env"] : [".env"];
  const file = [...foldersUpFrom(workspace), dirname(configRoot(env))]
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  return new Map([
    ...(file ? namesInEnvFile(file).map((name) => [name, file] as const) : []),
    ...Object.keys(env.vars).flatMap((name) => (env.vars[name] ? [[name, name] as const] : [])),
  ]);
}

/** The setting outranks the variables. */
function methodOf(setup: Setup): string | undefined {
  const { settings, env } = setup;
  const sources = sourcesOfVariables(setup);
  const isTrue = (name: string, source = sources.get(name)): boolean =>
    source && source !== name
      ? RegExp(`^(?:export )?${name} *= *["']?true\\b`, "m").test(textIfReadable(source))
      : env.vars[name] === "true";
  const switched = Object.entries(METHOD_OF_SWITCH).find(([name]) => isTrue(name));
  return fromSettings(settings, "security", "auth", "selectedType")?.value ?? switched?.[1];
}

function allCredentials(setup: Setup): Sourced[] {
  const login = fromSettings(setup.settings, "refresh_token");
  const sources = sourcesOfVariables(setup);
  return [
    ...(login ? [{ value: "google", source: login.source }] : []),
    ...Object.entries(PROVIDER_OF_VARIABLE).flatMap(([name, value]) => {
      const source = sources.get(name);
      return source ? { value, source } : [];
    }),
  ];
}

/** Only the credential of the selected method is used. */
export function credentials(setup: Setup): Credentials {
  const provider = own(PROVIDER_OF_METHOD, methodOf(setup) ?? "");
  const found = allCredentials(setup).filter(({ value }) => !provider || value === provider);
  if (provider !== "vertex") return { found, uninspected: "the system's keychain" };
  const set = sourcesOfVariables(setup);
  const starts =
    set.has("GOOGLE_API_KEY") ||
    (set.has("GOOGLE_CLOUD_PROJECT") && set.has("GOOGLE_CLOUD_LOCATION")) ||
    winningValue(setup.settings, "security", "auth", "useExternal") === true;
  return { found, missingVariable: starts ? undefined : VERTEX_NEEDS, uninspected: "gcloud's default credentials" };
}

export function remarks(setup: Setup): Remark[] {
  const method = methodOf(setup) ?? "";
  const provider = own(PROVIDER_OF_METHOD, method);
  const unused = allCredentials(setup).filter(({ value }) => provider && value !== provider);
  const lacksKey = provider === "gemini" && credentials(setup).found.length === 0;
  const warnings = lacksKey ? [NO_KEY] : [];
  if (unused.length === 0) return warnings;
  const detail = `the selected method is ${method}, so it does not use ${unused.map(({ source }) => source).join(", ")}`;
  return [
    ...warnings,
    { layer: "auth", status: "info", detail, next: "To use another method, start gemini and run /auth." },
  ];
}
