import { UsageError } from "../../core/errors.js";
import { safeJson } from "../../privacy/gate.js";
import { withProgress } from "../../terminal/progress.js";
import { print } from "../../terminal/stdio.js";
import { type Command, reply } from "../kit/command.js";
import { isStdout } from "../kit/parameters.js";

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError("give folders or logs, or pipe in their paths");
  const { buffer } = await import("node:stream/consumers");
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(await buffer(process.stdin));
}

export const scanCommand: Command = {
  name: "scan",
  summary: "Write a row per session and per finding, for many logs",
  details: "It tells each file's agent from its records. A file that fails becomes an error row.",
  args: [["[path...]", "folders or logs; with none or -, paths are read from stdin"]],
  options: [
    ["--out <file>", "the file to write (default: stdout)"],
    ["--format <name>", "jsonl, csv or parquet (default: by --out, else jsonl)"],
    ["--as-of <time>", "judge unfinished turns as of this time, not now"],
    ["--groups", "only list the sets of files that can be scanned apart"],
    ["--schema", "only list the columns"],
  ],
  examples: ["scan ci-logs --out fleet.parquet", "scan ~/.claude ~/.codex --format csv", "scan < paths.txt"],
  writes: ["--out"],
  async run({ args, flags, env }) {
    const command = await import("./run.js");
    const { renderScan } = await import("./text.js");
    if (flags.on("schema")) return { result: command.scanSchema() };
    const format = flags.choice("format", command.TABLE_FORMAT_NAMES);
    const named = args.length === 0 && env.stateDir ? [env.stateDir] : args.filter((arg) => arg !== "-");
    command.requirePaths(env, named);
    const piped = named.length === 0 || args.includes("-") ? command.parsePathList(await readStdin()) : [];
    const paths = named.concat(piped);
    if (flags.on("groups")) {
      for (const group of command.scanGroups(env, { paths })) print(`${safeJson(group)}\n`);
      return {};
    }
    const options = { paths, format, asOf: flags.text("asOf") };
    const out = flags.text("out") ?? "-";
    if (!isStdout(out))
      return reply(await withProgress((progress) => command.scan(env, { ...options, out, progress })), renderScan);
    return { warnings: (await command.scan(env, { ...options, out: print })).warnings };
  },
};
