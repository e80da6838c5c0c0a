import { asArray, asObject, asString, parseJson } from "../../core/json.js";
import { CannotSeal, type Preparation, type Sealing } from "../../core/sealing.js";
import { words } from "../../util/words.js";
import { recordsIn, refusePolicy, requireVersion } from "../kit/sealing.js";
import { baseUrl, chosen, providerOf } from "./install-auth.js";

/** Codex has no switch for "no tools". They come from its features, its settings and its catalog of models. */

const FIRST_SEALABLE = "0.160.0";
/** These concern the login and the network. */
const NEEDED = words("secret_auth_storage respect_system_proxy system_proxy_fallback use_agent_identity");
/** These are listed as on whatever is set, and offer nothing once the shell is off. */
const ALWAYS_LISTED = words("unified_exec daemon_updates");
const WITHOUT_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  supports_search_tool: false,
  shell_type: "disabled",
};
const SETTINGS = {
  web_search: "disabled",
  notify: [],
  approval_policy: "never",
  "analytics.enabled": false,
  "agents.enabled": false,
  "skills.include_instructions": false,
  "skills.bundled.enabled": false,
  "tools.experimental_request_user_input.enabled": false,
  "tools.update_plan.enabled": false,
  project_doc_max_bytes: 0,
  developer_instructions: "",
  include_environment_context: false,
  include_permissions_instructions: false,
};

async function featuresOn({ query }: Preparation, options: readonly string[] = []): Promise<string[]> {
  const rows = (await query([...options, "features", "list"])).split("\n").map((line) => line.trim().split(/\s+/));
  if (!rows.some((row) => /^(?:true|false)$/.test(row.at(-1) ?? "")))
    throw new CannotSeal("its list of features could not be read");
  return rows.flatMap(([name = "", ...rest]) =>
    rest.at(-1) === "true" && rest[0] !== "removed" && !NEEDED.has(name) ? name : [],
  );
}

/** It is asked which features are on, so that one which a later version adds is switched off too. */
async function withoutFeatures(preparation: Preparation): Promise<string[]> {
  const options = (await featuresOn(preparation)).flatMap((name) => ["--disable", name]);
  const forced = (await featuresOn(preparation, options)).find((name) => !ALWAYS_LISTED.has(name));
  if (forced) throw new CannotSeal(`its feature ${forced} cannot be switched off`);
  return options;
}

async function catalogWithoutTools({ query, write }: Preparation): Promise<string> {
  const models = asArray(asObject(parseJson(await query(["debug", "models"]))).models);
  if (models.length === 0) throw new CannotSeal("its catalog of models could not be read");
  return write(
    "models.json",
    JSON.stringify({ models: models.map((one) => ({ ...asObject(one), ...WITHOUT_TOOLS })) }),
  );
}

export const sealing: Sealing = {
  destination(setup, used, model) {
    // A session that ran on another provider than the usual one, such as a local model, stays there.
    if (used?.provider && used.provider !== providerOf(setup))
      return { name: used.provider, provider: used.provider, model: model ?? used.model };
    const provider = providerOf(setup);
    return { name: baseUrl(setup)?.value ?? provider, provider, model: model ?? chosen(setup, "model")?.value };
  },
  async prepare(preparation) {
    const { setup, destination, role, write } = preparation;
    refusePolicy(setup, ["hooks", "mcp_servers", "notify", "web_search", "allowed_web_search_modes"]);
    await requireVersion(preparation, FIRST_SEALABLE);
    const settings = {
      ...SETTINGS,
      model_instructions_file: write("role.md", role),
      model_catalog_json: await catalogWithoutTools(preparation),
      model_provider: destination.provider,
      ...(destination.model && { model: destination.model }),
    };
    // An empty table would be merged with the user's, so each server is switched off by name.
    const servers = setup.settings.flatMap(({ data }) => Object.keys(asObject(data.mcp_servers)));
    const assignments = [
      ...Object.entries(settings).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
      `mcp_servers={${[...new Set(servers)].map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`,
    ];
    const switches = "exec --skip-git-repo-check --json --ephemeral --sandbox read-only".split(" ");
    return {
      args: [...switches, ...(await withoutFeatures(preparation)), ...assignments.flatMap((one) => ["-c", one]), "-"],
    };
  },
  read(stdout) {
    const records = recordsIn(stdout);
    const failed = records.findLast(({ type }) => type === "turn.failed");
    if (failed) return { failure: asString(asObject(failed.error).message) };
    const message = records.map(({ item }) => asObject(item)).findLast(({ type }) => type === "agent_message");
    return { answer: asString(message?.text) };
  },
};
