// Installs each agent's newest CLI, records scenarios with it against a mock model, and reports what we misread.
// usage: npm run drift [-- AGENT ...]
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS, NOT_TRIED } from "./agents.mjs";
import { faultsIn } from "./compare.mjs";

const TOOLS = "../shared/tools";
const TIME_LIMIT_MS = 20 * 60_000;

function stop(message, status = 1) {
  console.error(`drift: ${message}`);
  process.exit(status);
}

/** Gives what the program printed, and keeps it in `log`. */
function run(log, program, args, env) {
  const options = { env: { ...process.env, ...env }, encoding: "utf8", timeout: TIME_LIMIT_MS, maxBuffer: 2 ** 28 };
  const { status, error, stdout = "", stderr = "" } = spawnSync(program, args, options);
  appendFileSync(log, `$ ${program} ${args.join(" ")}\n${stdout}${stderr}`);
  if (status !== 0) throw new Error(`${program} ${args[0]} failed: ${error?.message ?? `see ${log}`}`);
  return stdout.trim();
}

/** pi does not run on Node 20. */
function recentNode(work) {
  if (Number.parseInt(process.versions.node, 10) >= 24) return process.execPath;
  run(join(work, "node.log"), "micromamba", [
    "create",
    "-qy",
    "-p",
    join(work, "node"),
    "-c",
    "conda-forge",
    "nodejs=22",
  ]);
  return join(work, "node/bin/node");
}

function examine(agent, folder, tools, node) {
  const log = join(folder, "log");
  const scenarios = agent.scenarios.split(" ");
  const result = { version: "(no version)", faults: [] };
  mkdirSync(folder);
  try {
    result.version = run(log, "npm", ["view", agent.package, "version"]);
    const { version } = result;
    const install = join(folder, agent.installName(version));
    // Install scripts would run outside the isolation, and only link the native programs.
    run(log, "npm", [
      "install",
      "--prefix",
      install,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      `${agent.program ?? agent.package}@${version}`,
    ]);
    const { args, env, corpus } = agent.recorder({ tools, folder, install, version, out: join(folder, "recorded") });
    try {
      run(log, node, [...args, ...scenarios], {
        ...env,
        TMPDIR: folder,
        PATH: dirname(node) + delimiter + process.env.PATH,
      });
    } finally {
      result.faults.push(...faultsIn(corpus, scenarios, tools));
    }
  } catch (error) {
    result.faults.push(error.message);
  }
  return result;
}

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const names = process.argv.length > 2 ? [...new Set(process.argv.slice(2))] : Object.keys(AGENTS);
const stranger = names.find((name) => !Object.hasOwn(AGENTS, name));
if (stranger) stop(`unknown agent "${stranger}". The agents are ${Object.keys(AGENTS).join(", ")}.`, 2);
if (!existsSync(`${TOOLS}/isolated`))
  stop(`${TOOLS} is missing. It holds the recorders, the mock model and the wrapper that isolates an agent.`);
if (process.platform !== "linux" || process.arch !== "x64" || process.getuid() !== 0)
  stop("the wrapper that isolates an agent needs Linux on x64, and root.");

const work = mkdtempSync(join(tmpdir(), "drift-"));
let node;
try {
  node = recentNode(work);
} catch (error) {
  stop(`it needs Node 24, or micromamba to install a recent Node. ${error.message}`);
}
let isClean = true;
for (const name of names) {
  const agent = AGENTS[name];
  const { version, faults } = examine(agent, join(work, name), realpathSync(TOOLS), node);
  const clean = `clean (${agent.scenarios.split(" ").length} scenarios: no unknown kind, and calls, errors and tokens agree)`;
  console.log(`${name} ${version}: ${faults.length > 0 ? ["NOT CLEAN", ...faults].join("\n  ") : clean}`);
  isClean &&= faults.length === 0;
}
console.log(`Not tried: ${NOT_TRIED.join(" and ")}, whose makers have no known package on npm or conda-forge.`);
if (isClean) rmSync(work, { recursive: true });
else stop(`the recordings and logs are kept in ${work}`);
