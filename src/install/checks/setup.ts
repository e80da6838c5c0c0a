import { accessSync, constants, statSync } from "node:fs";
import { fromSettings } from "../../agents/kit/setup.js";
import { AGENTS, withInstall } from "../../agents/registry.js";
import { causeOf, errorCode } from "../../core/errors.js";
import type { Install, Sourced } from "../../core/install.js";
import { allSettingsLoad } from "../settings/setup.js";
import { checkOf, type ExaminedInstall, failure, type Layer, type LayerCheck, lookAt } from "./check.js";

const NETWORK_VARIABLE = /^(?:https?_proxy|all_proxy|no_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i;
/** A path segment of an API's address. Anything else there may be a token. */
const PLAIN_SEGMENT = /^(?:v\d\w{0,6}|[a-z-]{0,16})$/;

function checkRoot(role: string, path: string): LayerCheck {
  try {
    if (!statSync(path).isDirectory()) throw new Error("it is not a folder");
    accessSync(path, constants.R_OK | constants.W_OK | constants.X_OK);
    return { layer: "roots", status: "ok", path, detail: `${role} ${path}` };
  } catch (error) {
    if (errorCode(error) === "ENOENT")
      return { layer: "roots", status: "info", path, detail: `${role} ${path} does not exist yet` };

    const confidence = errorCode(error) === "EROFS" ? "low" : "high"; // A sandbox may be the one that is read-only.
    return failure("roots", confidence, `${role} ${path}: ${causeOf(error)}`, lookAt(path), { path });
  }
}

export function checkRoots({ install, env }: ExaminedInstall): LayerCheck[] {
  const [config, data] = [install.configRoot(env), install.dataRoot(env)];
  return config === data
    ? [checkRoot("config and data", data)]
    : [checkRoot("config", config), checkRoot("data", data)];
}

const FROM_SETTINGS: readonly Layer[] = ["auth", "trust", "model", "plugins", "hooks", "mcp"];

/** While a settings file does not load, finding nothing in the others proves nothing. */
export function unknownIfSettingsFail(check: LayerCheck, subject: ExaminedInstall): LayerCheck {
  const { layer, status } = check;
  const foundNothing = FROM_SETTINGS.includes(layer) && (status === "info" || (layer === "auth" && status === "fail"));
  if (!foundNothing || allSettingsLoad(subject)) return check;
  return { layer, status: "info", detail: "unknown while a settings file does not load" };
}

const sourced = ({ value, source }: Sourced): string => `${value} (from ${source})`;

export function checkAuth(subject: ExaminedInstall): LayerCheck {
  const { found, missingVariable, uninspected, overridesLogin } = subject.install.credentials(subject);
  if (missingVariable) {
    const detail = `the selected provider needs ${missingVariable}, which is not set`;
    return failure("auth", "medium", detail, "Set it in the shell that starts the agent.");
  }
  const present = `present, not tested: ${found.map(sourced).join(", ")}`;
  if (overridesLogin) {
    const detail = `the key from ${overridesLogin} overrides the subscription login, so its account is billed; ${present}`;
    return checkOf("auth", "warn", detail, "To use the subscription, unset that key.");
  }
  if (found.length > 0) return checkOf("auth", "ok", present);
  if (uninspected) return checkOf("auth", "info", `none in files or variables; not inspected: ${uninspected}`);
  return failure("auth", "medium", "no credential in its files or variables", subject.install.signIn);
}

export function checkTrust(subject: ExaminedInstall): LayerCheck {
  const { install, workspace, files } = subject;
  const trusted = install.isTrusted(subject);
  if (trusted) return { layer: "trust", status: "ok", detail: `${workspace} is trusted` };
  if (trusted === undefined)
    return checkOf("trust", "info", `not inspected; in an untrusted workspace ${install.whenUntrusted}`);
  const detail = `${workspace} is not trusted: ${install.whenUntrusted}`;
  if (!files.some((file) => file.scope === "project")) return { layer: "trust", status: "info", detail };
  return checkOf("trust", "warn", detail, "If you trust this folder, start the agent in it and say so.");
}

/** The address without its user, password, query and anything in its path that may be a token. */
function publicAddress(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^(?:http|ws)s?:$/.test(url.protocol)) return undefined;
  if ((url.pathname + url.search + url.hash).includes("@")) return `${url.protocol}//[redacted]`;
  const segments = url.pathname.split("/").map((segment) => (PLAIN_SEGMENT.test(segment) ? segment : "[redacted]"));
  return url.origin + segments.join("/").replace(/\/$/, "");
}

export function checkModel(subject: ExaminedInstall): LayerCheck[] {
  const { model, baseUrl, undefinedProvider } = subject.install.selection(subject);
  if (undefinedProvider) {
    const detail = `the provider ${sourced(undefinedProvider)} is not defined`;
    return [failure("model", "medium", detail, "Check its spelling, or define it in the settings.")];
  }
  const overridden = subject.settings.filter((file) => {
    const own = fromSettings([file], "model");
    return own && own.value !== model?.value && subject.settings.some(({ path }) => path === model?.source);
  });
  const losers = overridden.length > 0 ? `, which wins over ${overridden.map(({ path }) => path).join(", ")}` : "";
  const named = model ? checkOf("model", "ok", sourced(model) + losers) : checkOf("model", "info", "none selected");
  if (!baseUrl) return [named];
  const value = publicAddress(baseUrl.value) ?? (baseUrl.value.includes("$") ? "filled from a variable" : undefined);
  if (value) return [named, { layer: "model", status: "ok", detail: `base URL ${sourced({ ...baseUrl, value })}` }];
  const next = "Give it a scheme and a host, or remove it.";
  return [named, failure("model", "high", `the base URL from ${baseUrl.source} is not an http or https address`, next)];
}

/** Names only. A variable of another agent is named as that agent's, so that it is not taken for a cause. */
export async function checkVariables({ install, env, runtime }: ExaminedInstall): Promise<LayerCheck[]> {
  const names = Object.keys(env.vars).filter((name) => env.vars[name]);
  const isOf = (owner: Install, name: string): boolean =>
    owner.ownVariable.test(name) || owner.variables.includes(name);
  const own = names.filter((name) => isOf(install, name) || NETWORK_VARIABLE.test(name)).sort();
  const details = [own.length > 0 ? `set: ${own.join(", ")}` : "none of its own is set"];
  for (const other of withInstall(AGENTS).filter((candidate) => candidate !== runtime)) {
    const { ownVariable } = await other.install();
    const theirs = names.filter((name) => ownVariable.test(name) && !own.includes(name)).sort();
    if (theirs.length > 0) details.push(`${other.title}'s, not ${runtime.title}'s: ${theirs.join(", ")}`);
  }
  return details.map((detail) => ({ layer: "variables", status: "info", detail }));
}
