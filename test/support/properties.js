// What must hold for any input. The tests try each briefly with a fixed seed, and `npm run fuzz` at length.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { AGENTS } from "../../src/agents/registry.ts";
import { byCost } from "../../src/core/cost.ts";
import { DoctorError } from "../../src/core/errors.ts";
import { isObject, parseJson, sameJson } from "../../src/core/json.ts";
import { addRow, finishLedger, rowsOf, startLedger } from "../../src/core/ledger.ts";
import { readFacts } from "../../src/facts/read-facts.ts";
import { readSpendFacts } from "../../src/facts/read-spend-facts.ts";
import { CoverageLog } from "../../src/io/coverage-log.ts";
import { LineReader } from "../../src/io/lines.ts";
import { readRecords } from "../../src/io/records.ts";
import { safeText } from "../../src/privacy/gate.ts";
import { parseRunbook } from "../../src/runbooks/parse.ts";
import { parseSince } from "../../src/util/since.ts";
import { fitsWildcard } from "../../src/util/wildcard.ts";
import { detectClaims } from "../../src/work/claims/detect.ts";
import { stepsOf } from "../../src/work/shell/steps.ts";
import { FIXTURES, filesUnder, ROOT } from "./cli.js";
import { CERTAIN, leaksIn } from "./credentials.js";

const SKIM = {
  omit: ["a", "b.a", "b.c.b", "b.long-key-of-more-than-thirty-two-bytes"],
  except: { prefix: '{"c"', only: ["c.a", "c.b.c"] },
};
const KEYS = fc.constantFrom(
  "a",
  "b",
  "c",
  "aa",
  "é",
  "__proto__",
  "7",
  "\\n",
  "k".repeat(31),
  "k".repeat(32),
  "",
  "long-key-of-more-than-thirty-two-bytes",
  "long-key-of-more-than-thirty-two-bytez",
);
const space = fc.constantFrom("", "", "", " ", "\t", "\r ");
const piecesOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), size: "medium" });

/** JSON as text: keys in any order and repeated, odd spacing, and strings that look like structure. */
const { jsonText } = fc.letrec((tie) => ({
  jsonText: fc
    .tuple(space, fc.oneof({ depthSize: "small" }, tie("scalar"), tie("object"), tie("object"), tie("array")), space)
    .map((parts) => parts.join("")),
  scalar: fc.oneof(
    fc.constantFrom("true", "false", "null", "0", "-0", "-7", "-0.5e+3", "12E2", "1e999", "999999999", "4294967297"),
    piecesOf("\\u00e9", "\\u0000", "\\uD83D", "\\ude80", "\\/", "\\b\\f\\r", "ÿ", "x", "x".repeat(11)).map(
      (text) => `"${text}"`,
    ),
    fc.nat(50).map((length) => `"${"x".repeat(length)}"`),
    fc
      .oneof(
        piecesOf('"a":', '"', ",", "}", "\\", "n", "\n", "\t", "é", "設", "🚀", "x".repeat(17)),
        fc.string({ unit: "binary" }),
      )
      .map((text) => JSON.stringify(text)),
  ),
  array: fc.array(tie("jsonText"), { maxLength: 3 }).map((items) => `[${items}]`),
  object: fc
    .array(fc.tuple(space, KEYS, space, tie("jsonText")), { maxLength: 5 })
    .map((members) => `{${members.map(([before, key, after, value]) => `${before}"${key}"${after}:${value}`)}}`),
}));

/** Each record of a log with its place, and what the reader noted of the other lines. */
function recordsIn(file, skim) {
  const coverage = new CoverageLog();
  const records = [];
  readRecords(file, coverage, { skim }, (record, line) => records.push({ record, line: [line.offset, line.text()] }));
  return { records, coverage: coverage.finish() };
}

function without(value, paths) {
  if (Array.isArray(value)) return value.map((item) => without(item, paths));
  if (typeof value !== "object" || value === null) return value;
  const rests = (key) => paths.filter(([first]) => first === key).map((one) => one.slice(1));
  const kept = Object.entries(value).filter(([key]) => !rests(key).some((rest) => rest.length === 0));
  return Object.fromEntries(kept.map(([key, item]) => [key, without(item, rests(key))]));
}

/** A key that is written with an escape, or is long or past ASCII, is always kept. So only the named members are compared. */
function withOnly(value, paths) {
  if (Array.isArray(value)) return value.map((item) => withOnly(item, paths));
  if (typeof value !== "object" || value === null || paths.some((rest) => rest.length === 0)) return value;
  const rests = (key) => paths.filter(([first]) => first === key).map((one) => one.slice(1));
  const kept = Object.entries(value).filter(([key]) => rests(key).length > 0);
  return Object.fromEntries(kept.map(([key, item]) => [key, withOnly(item, rests(key))]));
}

const byteEdits = (max) =>
  fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('{}[]",:\\ 0e.-\n')))), {
    maxLength: max,
  });

function edited(bytes, edits) {
  const copy = Buffer.from(bytes);
  for (const [place, byte] of edits) copy[place % copy.length] = byte;
  return copy;
}

const LOGS = filesUnder(FIXTURES).filter(
  (file) =>
    /\/home\/.*(?:\.jsonl|meta\.json|mutations\/.*)$/.test(file) &&
    fs.statSync(file).size < 150_000 &&
    !/cache|history|index/.test(path.relative(FIXTURES, file).replace(/^.*?\/home/, "")),
);
const RUNBOOKS = filesUnder(path.join(ROOT, "runbooks")).map((file) => fs.readFileSync(file));

/** The facts of each session of a scenario, with one of its files changed. Every parser of that agent runs. */
async function factsAfter(scratch, file, change) {
  const [, source, rest] = /^(.*?\/fixtures\/[^/]+\/[^/]+\/home)(.*)$/.exec(file);
  const home = path.join(scratch, path.relative(FIXTURES, source));
  if (!fs.existsSync(home)) fs.cpSync(source, home, { recursive: true });
  const original = fs.readFileSync(file);
  fs.writeFileSync(home + rest, change(original));
  const env = { home, cwd: home, vars: {}, platform: "linux", now: 0 };
  try {
    const facts = [];
    for (const runtime of AGENTS) {
      for (const session of runtime.store.list(env).sessions) {
        runtime.store.childFinder(env)(session);
        inspectFully(await runtime.inspection?.(), session, env);
        readSpendFacts(session);
        facts.push(readFacts(session, { patterns: {} }));
      }
    }
    return facts;
  } finally {
    fs.writeFileSync(home + rest, original);
  }
}

function inspectFully(inspection, session, env) {
  for (const name of inspection
    ? ["validateAttempts", "mutations", "background", "links", "summary", "reservedTurns"]
    : []) {
    try {
      inspection[name](session, env);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
    }
  }
}

const total = (facts, count) => facts.reduce((sum, one) => sum + count(one), 0);
const calls = (facts) => total(facts, ({ health }) => Object.values(health.tool_calls).reduce((a, b) => a + b, 0));
const corrupt = (facts) => total(facts, ({ coverage }) => coverage.corrupt_count);
const linesOf = (bytes) => bytes.toString().split("\n");

/** Replaces the values that the picks lead to, walking down from a record's top. */
function retyped(value, picks, replacement) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (picks.length === 0 || keys.length === 0) return replacement;
  const key = keys[picks[0] % keys.length];
  value[key] = retyped(value[key], picks.slice(1), replacement);
  return value;
}

const anyLog = fc.constantFrom(...LOGS);
const anyJsonl = fc.constantFrom(...LOGS.filter((file) => file.endsWith(".jsonl")));
const wrongValue = fc.constantFrom(
  null,
  -1,
  1e308,
  0.5,
  true,
  "",
  "__proto__",
  "../..",
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
);

export const propertiesIn = (scratch) => ({
  "skimming gives what plain parsing gives, on sound and on broken lines": fc.property(
    fc.array(fc.tuple(fc.constantFrom('{"b":', '{"c":', ' {"c":'), jsonText), { minLength: 1, maxLength: 4 }),
    byteEdits(2),
    (members, edits) => {
      const file = `${scratch}/skimmed`;
      const pruned = ({ records, coverage }) => ({
        coverage,
        records: records.map(({ record, line }) => {
          const { omit, only } = line[1].startsWith(SKIM.except.prefix) ? SKIM.except : SKIM;
          return {
            record: (only ? withOnly : without)(
              record,
              (only ?? omit).map((one) => one.split(".")),
            ),
            line,
          };
        }),
      });
      const sound = Buffer.from(members.map(([start, value]) => `${start}${value},"a":${value}}\n`).join(""));
      fs.writeFileSync(file, sound);
      const skimmed = recordsIn(file, SKIM);
      assert.deepEqual(pruned(skimmed), pruned(recordsIn(file)));
      assert.ok(skimmed.records.every(({ record }) => !("a" in record)));
      fs.writeFileSync(file, edited(sound, edits));
      assert.deepEqual(pruned(recordsIn(file, SKIM)), pruned(recordsIn(file)));
    },
  ),

  "values are the same just if Node finds them deeply equal": fc.property(jsonText, jsonText, (one, other) => {
    const [a, b] = [one, other].map((text) => JSON.parse(text));
    const reversed = JSON.parse(one, (_, value) =>
      isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    assert.ok(sameJson(a, reversed));
    assert.equal(sameJson(a, b), isDeepStrictEqual(a, b));
    assert.equal(sameJson({ a }, { a, b }) || sameJson([a, b], [a]), false);
  }),

  "the order by cost is transitive": fc.property(
    fc.array(fc.record(Object.fromEntries(["tokens", "wallMs", "usd"].map((key) => [key, fc.option(fc.nat(3))]))), {
      minLength: 3,
      maxLength: 3,
    }),
    ([a, b, c]) => assert.ok(byCost(a, b) > 0 || byCost(b, c) > 0 || byCost(a, c) <= 0),
  ),

  "a ledger gives back its rows, across its blocks": fc.property(
    fc.array(fc.tuple(fc.oneof(fc.stringMatching(/^\w{0,30}$/), fc.constant("a\t🚀,b")), fc.maxSafeNat()), {
      maxLength: 9,
    }),
    fc.constantFrom(1, 128, 256),
    (responses, repeats) => {
      const rows = Array(repeats).fill(responses).flat();
      const usageOf = (count) => ({ input: 1, output: 0, cache_read: count, cache_write: 2 });
      const expected = rows.map(([id, count], index) => ({
        id: id.slice(-10).replace(/\W/g, "_"),
        response: index + 1,
        service: { model: "m" },
        usage: usageOf(count),
        longCacheWrite: 1,
        cacheUnrecorded: count % 2 === 1,
        isSum: count % 5 === 0,
        recordedUsd: (count % 1000) / 8,
        time: count % 3 === 0 ? null : (1 + (count % 2 ** 31)) * 1000,
      }));
      const draft = startLedger();
      for (const [index, row] of expected.entries())
        addRow(draft, { id: rows[index][0], serviceIndex: 0, time: row.time }, row.usage, row);
      assert.equal(JSON.stringify(rowsOf(finishLedger(draft, [{ model: "m" }]))), JSON.stringify(expected));
    },
  ),

  "any chunking gives the same lines and offsets": fc.property(
    piecesOf("\n", "a", "é", "🚀", "long".repeat(9)),
    fc.integer({ min: 1, max: 64 }),
    (text, chunkBytes) => {
      fs.writeFileSync(`${scratch}/lines`, text);
      const reader = new LineReader(`${scratch}/lines`, { chunkBytes, maxLineBytes: 100 });
      const lines = [];
      while (reader.next()) lines.push([reader.offset, reader.oversized ? null : reader.text()]);
      reader.close();
      const expected = [...text.matchAll(/.*\n|.+$/gu)].map(({ 0: line, index }) => {
        const content = line.replace("\n", "");
        return [Buffer.byteLength(text.slice(0, index)), Buffer.byteLength(content) > 100 ? null : content];
      });
      assert.deepEqual(lines, expected);
    },
  ),

  "a log cut at any byte is not corrupt, and has no more calls than the whole": fc.asyncProperty(
    anyJsonl,
    fc.nat(),
    async (file, place) => {
      const whole = await factsAfter(scratch, file, (bytes) => bytes);
      const cut = await factsAfter(scratch, file, (bytes) => bytes.subarray(0, place % (bytes.length + 1)));
      assert.ok(calls(cut) <= calls(whole));
      assert.ok(corrupt(cut) <= corrupt(whole));
    },
  ),

  "unknown records leave the counts alone": fc.asyncProperty(
    anyJsonl,
    fc.nat(),
    fc.dictionary(fc.constantFrom("message", "payload", "turn", "usage"), fc.jsonValue()),
    async (file, place, fields) => {
      const counts = (facts) =>
        facts.map(({ health, profile }) => [health.tool_calls, health.tool_errors, profile.tokens]);
      const unknown = JSON.stringify({ ...fields, type: "next", kind: "next", payload_type: "next" });
      const insert = (bytes) =>
        linesOf(bytes)
          .toSpliced(1 + (place % Math.max(1, linesOf(bytes).length - 1)), 0, unknown)
          .join("\n");
      assert.deepEqual(
        counts(await factsAfter(scratch, file, insert)),
        counts(await factsAfter(scratch, file, (bytes) => bytes)),
      );
    },
  ),

  "fields of the wrong type never stop a reader": fc.asyncProperty(
    anyLog,
    fc.array(fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), wrongValue), { minLength: 1, maxLength: 9 }),
    async (file, changes) => {
      const retype = (line, index) => {
        const [picks, value] = changes[index % changes.length];
        const record = parseJson(line);
        return record === undefined
          ? line
          : JSON.stringify(
              retyped(
                record,
                picks.map((pick) => pick + index),
                value,
              ),
            );
      };
      const facts = await factsAfter(scratch, file, (bytes) =>
        (file.endsWith(".json") ? [bytes.toString()] : linesOf(bytes)).map(retype).join("\n"),
      );
      assert.ok(Number.isFinite(total(facts, ({ profile }) => profile.tokens.input + profile.tokens.output)));
    },
  ),

  "random bytes never stop a reader": fc.asyncProperty(anyLog, byteEdits(30), async (file, edits) => {
    assert.ok(Number.isFinite(calls(await factsAfter(scratch, file, (bytes) => edited(bytes, edits)))));
  }),

  "a damaged runbook gives errors with their lines": fc.property(
    fc.constantFrom(...RUNBOOKS),
    byteEdits(6),
    (bytes, edits) => {
      const text = edited(bytes, edits).toString();
      for (const { line } of parseRunbook("x", text).errors)
        assert.ok(line >= 1 && line <= text.split("\n").length + 1);
    },
  ),

  "a key is hidden whatever stands around it": fc.property(
    fc.string({ unit: "binary" }),
    fc.constantFrom(...Object.values(CERTAIN)),
    fc.string({ unit: "binary" }),
    (before, { text }, after) => {
      const shown = safeText(`${before} ${text} ${after}`);
      assert.deepEqual(leaksIn(shown), []);
      assert.doesNotMatch(shown, /[^\P{Cc}\n\t]|\p{Bidi_Control}/u);
    },
  ),

  "any command line has steps, and any prose has claims or none": fc.property(
    piecesOf(
      ..."'\"`$(){}|&;<>\\\n ".split(""),
      "npm test",
      "bash -c ",
      "if ",
      "<<E",
      "tests pass",
      "I created a.js",
      " and ",
    ),
    (text) => {
      for (const { program } of stepsOf(text)) assert.equal(typeof program, "string");
      for (const { kind } of detectClaims(text)) assert.match(kind, /^(?:tests|file)$/);
    },
  ),

  "a --since value is a time or a usage error": fc.property(
    piecesOf(..."0123456789-/.: TZ+", "d", "h", "ago", "march", "last ").map((text) => text.slice(0, 25)),
    (text) => {
      try {
        assert.ok(!Number.isNaN(parseSince(text, 1e12)));
      } catch (error) {
        if (!(error instanceof DoctorError)) throw error;
      }
    },
  ),

  "a wildcard agrees with a regular expression": fc.property(
    fc.stringMatching(/^[ab*]{0,7}$/),
    fc.stringMatching(/^[ab]{0,9}$/),
    (pattern, text) => {
      assert.equal(fitsWildcard(pattern, text), new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
    },
  ),
});
