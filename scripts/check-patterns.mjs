// Fails if a regular expression in src/ can take more than linear time, or if recheck cannot tell.
// usage: npm run patterns [-- <folder or file>...]
// A comment just above a pattern exempts it: `// Short input: <what>`, or `// Linear: <why>` if it is built at run time.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { check } from "recheck";
import ts from "typescript";
import { FOR_NODE } from "./build/common.mjs";

const FOLDER = "node_modules/.cache/patterns";
const VERDICTS = `${FOLDER}/verdicts.json`;
/** Without one of these a pattern's work at each place is bounded. */
const UNBOUNDED = /[*+]|\{\d+,\}/;
const EXEMPTION = /\/\/ (?:Short input|Linear):/;
/** Patterns that it cannot decide exactly are fuzzed, for at most this long. */
const OPTIONS = { timeout: 10_000, randomSeed: 1 };
/** An attack has up to 300,000 characters. A linear pattern needs a tenth of this for them, and a quadratic one far more. */
const SLOW_MS = 1000;

/** The literals of a file, and its calls of `new RegExp`, which have no source until they have run. */
function patternsIn(path) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const lines = file.text.split("\n");
  const found = [];
  (function visit(node) {
    const isCall = ts.isNewExpression(node) && node.expression.getText() === "RegExp";
    if (isCall || ts.isRegularExpressionLiteral(node)) {
      const { line } = file.getLineAndCharacterOfPosition(node.getStart());
      const [, source, flags] = isCall ? [] : /^\/(.*)\/(\w*)$/s.exec(node.text);
      const exempt = lines.slice(Math.max(0, line - 2), line).some((text) => EXEMPTION.test(text));
      if (!exempt) found.push({ path, place: `${path}:${line + 1}`, source, flags });
    }
    ts.forEachChild(node, visit);
  })(file);
  return found;
}

/** Loads the modules, and records each pattern that they build as they load. */
async function builtPatterns(paths) {
  const built = [];
  globalThis.RecordedRegExp = function RecordedRegExp(place, ...args) {
    const pattern = new RegExp(...args);
    built.push({ place, source: pattern.source, flags: pattern.flags });
    return pattern;
  };
  const record = ({ path }) => {
    const call = (index) => `new RecordedRegExp("${relative(".", path).replaceAll("\\", "/")}:${index + 1}", `;
    const lines = readFileSync(path, "utf8").split("\n");
    return {
      loader: "ts",
      contents: lines.map((line, index) => line.replaceAll("new RegExp(", call(index))).join("\n"),
    };
  };
  const outfile = `${FOLDER}/modules.mjs`;
  await build({
    ...FOR_NODE,
    stdin: { contents: paths.map((path) => `import "./${path}";`).join("\n"), resolveDir: "." },
    format: "esm",
    packages: "external",
    outfile,
    plugins: [{ name: "record", setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, record) }],
  });
  await import(pathToFileURL(resolve(outfile)));
  return built;
}

/** Fuzzing estimates growth from short texts, and takes a large bound for none. This tries its attack on the engine. */
function isSlowOn(text, source, flags) {
  const pattern = new RegExp(source, flags.replace(/[dgy]/g, "") + (flags.includes("g") ? "g" : ""));
  try {
    runInNewContext("text.match(pattern)", { text, pattern }, { timeout: SLOW_MS });
    return false;
  } catch {
    return true;
  }
}

async function verdictOn({ source, flags }) {
  // A sticky pattern is tried at one place, as an anchored one is.
  const anchored = flags.includes("y") ? `^(?:${source})` : source;
  const { status, checker, complexity, attack, error } = await check(anchored, flags.replace(/[dy]/g, ""), OPTIONS);
  if (status !== "vulnerable") return status === "safe" ? {} : { undecided: error.kind };
  const isSlow = checker === "automaton" || isSlowOn(attack.string, anchored, flags);
  return isSlow ? { slow: `${complexity.summary} on ${attack.pattern}` } : {};
}

const wanted = process.argv.slice(2);
const paths = readdirSync("src", { recursive: true })
  .map((name) => `src/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".ts") && (wanted.length === 0 || wanted.some((start) => path.startsWith(start))));
const written = paths.flatMap(patternsIn);
const calls = written.filter(({ source }) => source === undefined);
mkdirSync(FOLDER, { recursive: true });
const built = await builtPatterns([...new Set(calls.map(({ path }) => path))]);
const patterns = written.flatMap((one) =>
  one.source === undefined ? built.filter(({ place }) => place === one.place) : one,
);
const faults = calls
  .filter((call) => !built.some(({ place }) => place === call.place))
  .map(({ place }) => `${place}: it is not built when its module loads, so it cannot be checked`);

const verdicts = existsSync(VERDICTS) ? JSON.parse(readFileSync(VERDICTS, "utf8")) : {};

for (const pattern of patterns.filter(({ source }) => UNBOUNDED.test(source))) {
  const key = `/${pattern.source}/${pattern.flags}`;
  verdicts[key] ??= await verdictOn(pattern);
  writeFileSync(VERDICTS, JSON.stringify(verdicts));
  if (verdicts[key].slow) faults.push(`${pattern.place}: ${key.slice(0, 100)} is ${verdicts[key].slow}`);
  if (verdicts[key].undecided)
    faults.push(`${pattern.place}: undecided (${verdicts[key].undecided}); simplify it, or say why it is linear`);
}
console.log([...faults, `${patterns.length} patterns: ${faults.length} at fault`].join("\n"));
process.exit(faults.length > 0 ? 1 : 0);
