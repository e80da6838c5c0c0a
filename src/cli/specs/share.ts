import { UsageError } from "../../core/errors.js";
import { safeJson } from "../../privacy/gate.js";
import { withProgress } from "../progress.js";
import { type CommandSpec, reply, SELECTOR_ARG } from "../spec.js";
import { print } from "../stdio.js";
import { NO_CACHE_OPTION } from "./diagnose.js";

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) throw new UsageError("give folders or logs, or pipe in their paths");
  const [{ buffer }, { sniffEncoding }] = await Promise.all([
    import("node:stream/consumers"),
    import("../../io/files.js"),
  ]);
  const bytes = await buffer(process.stdin);
  return new TextDecoder(sniffEncoding(bytes).encoding).decode(bytes);
}

export const SHARE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "export",
    summary: "Write a session without its prompts, payloads and secrets",
    args: [SELECTOR_ARG],
    options: [
      ["--out <file>", "the file to write (required)"],
      ["--format <name>", "session (the default), atif or otlp"],
      ["--include-text", "for atif and otlp: keep prompts, answers and tool calls"],
    ],
    examples: ["export 3f2a91 --out session.json", "export 3f2a91 --format otlp --out spans.json"],
    async run({ args: [selector = ""], flags, env }) {
      const [{ exportSession, EXPORT_FORMAT_NAMES }, { renderExport }] = await Promise.all([
        import("../../commands/export/run.js"),
        import("../../commands/export/text.js"),
      ]);
      const options = {
        selector,
        out: flags.required("out"),
        format: flags.choice("format", EXPORT_FORMAT_NAMES),
        includeText: flags.on("includeText"),
      };
      return reply(await exportSession(env, options), renderExport);
    },
  },
  {
    name: "bundle",
    summary: "Write one archive for a bug report",
    details: "It holds a report, the install checks, the redacted session and its trace. Nothing is uploaded.",
    args: [["[subject]", "a session's selector, or an agent's name for its install alone"]],
    options: [
      ["--out <file>", "the zip file to write (default: a new one here)"],
      ["--symptom <text>", "what you saw, for the report"],
    ],
    examples: ["bundle 3f2a91 --symptom 'hangs on resume'", "bundle muse --out muse.zip"],
    async run({ args: [subject], flags, env }) {
      const [{ bundle }, { renderBundle }] = await Promise.all([
        import("../../commands/bundle/run.js"),
        import("../../commands/export/text.js"),
      ]);
      return reply(
        await bundle(env, { subject, out: flags.text("out"), symptom: flags.text("symptom") }),
        renderBundle,
      );
    },
  },
  {
    name: "report",
    summary: "Write an HTML page on one session or many",
    details: "The page is one file that works offline. Without a selector it takes the same sessions as diagnose.",
    args: [["[selector...]", "sessions to report on, each with its children"]],
    options: [
      ["--out <file>", "the HTML file to write (required)"],
      ["--all", "every workspace; without --since, every session"],
      ["--since <time>", "only sessions active since then: 90m, 7d, 2026-03-31"],
      ["--include-text", "for one session: add excerpts of the conversation"],
      NO_CACHE_OPTION,
    ],
    examples: ["report 3f2a91 --out session.html", "report --all --since 30d --out month.html"],
    async run({ args, flags, env }) {
      const [{ report }, { renderReport }] = await Promise.all([
        import("../../commands/report/run.js"),
        import("../../commands/export/text.js"),
      ]);
      const options = {
        selectors: args,
        out: flags.required("out"),
        all: flags.on("all"),
        since: flags.text("since"),
        includeText: flags.on("includeText"),
        cache: !flags.off("cache"),
      };
      return reply(await withProgress((progress) => report(env, { ...options, progress })), renderReport);
    },
  },
  {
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
    async run({ args, flags, env }) {
      const [command, { renderScan }] = await Promise.all([
        import("../../commands/scan/run.js"),
        import("../../commands/export/text.js"),
      ]);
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
      if (out !== "-")
        return reply(await withProgress((progress) => command.scan(env, { ...options, out, progress })), renderScan);
      await command.scan(env, { ...options, out: print });
      return {};
    },
  },
];
