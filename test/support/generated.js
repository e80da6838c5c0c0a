import { createHash } from "node:crypto";
import path from "node:path";
import { put } from "./cli.js";

const hash = (text) => createHash("sha1").update(text).digest("hex");
const uuid = (session, index) =>
  `${session.toString(16).padStart(8, "0")}-7c1e-4b52-9d3a-${hash(String(index)).slice(0, 12)}`;

/** Writes a made-up Claude Code log, a step at a time. */
export class Log {
  records = [];
  #context = 0;

  constructor(number, { start = Date.UTC(2026, 2, 9, 9, 12), agentId, model = "claude-sonnet-4-5", ...fields } = {}) {
    Object.assign(this, { number, time: start, agentId, model, id: uuid(number, 0) });
    this.fields = { cwd: "/work/shop", version: "2.1.40", ...fields, ...(agentId && { agentId, isSidechain: true }) };
  }

  add(type, fields, seconds = 0) {
    this.time += seconds * 1000;
    const parentUuid = this.records.at(-1)?.uuid ?? null;
    const timestamp = new Date(this.time).toISOString();
    const ids = { uuid: uuid(this.number, this.records.length + 1), parentUuid, sessionId: this.id };
    this.records.push({ type, ...ids, timestamp, ...this.fields, ...fields });
    return this;
  }

  prompt(content) {
    return this.add("user", { message: { role: "user", content } }, 2);
  }

  respond(block, stop_reason) {
    const written = this.#context === 0 ? 14_000 : 900 + ((this.records.length * 733) % 2600);
    const usage = {
      input_tokens: 12,
      output_tokens: 240,
      cache_read_input_tokens: this.#context,
      cache_creation_input_tokens: written,
    };
    this.#context = Math.min(180_000, this.#context + written);
    const id = `msg_${hash(`${this.id} ${this.agentId} ${this.records.length}`)}`;
    const message = { id, role: "assistant", model: this.model, content: [block], stop_reason, usage };
    return this.add("assistant", { message }, 3 + (this.records.length % 5));
  }

  say(text) {
    return this.respond({ type: "text", text }, "end_turn");
  }

  call(name, input, { output = `ok ${this.records.length}`, failed = false, seconds = 1, result } = {}) {
    const id = `toolu_${this.agentId ?? ""}${this.number}_${this.records.length}`;
    this.respond({ type: "tool_use", id, name, input }, "tool_use");
    const content = [{ type: "tool_result", tool_use_id: id, content: output, is_error: failed }];
    return this.add("user", { message: { role: "user", content }, toolUseResult: result }, seconds);
  }

  read(count) {
    for (let index = 0; index < count; index++)
      this.call("Read", { file_path: `/work/shop/${this.records.length}.js` });
    return this;
  }

  loop(command, times = 6) {
    const failure = { output: "Exit code 1\nconnect ECONNREFUSED", failed: true, seconds: 7 };
    for (let index = 0; index < times; index++) this.call("Bash", { command }, failure);
    return this;
  }

  pause(seconds) {
    this.time += seconds * 1000;
    return this;
  }

  /** A call to which the user says no. */
  declined(name, input) {
    const output = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
    return this.call(name, input, { output, failed: true });
  }

  /** A turn that changes a file and hands it over. */
  fix(prompt, file = "/work/shop/cart.js") {
    const change = { file_path: file, old_string: "sum", new_string: `sum${this.records.length}` };
    return this.pause(70).prompt(prompt).read(2).call("Edit", change).say("That should do it.");
  }

  /** Calls of one response, each as its name, input, output and whether it failed. */
  together(calls) {
    const idOf = (index) => `toolu_${this.number}_${first}_${index}`;
    const first = this.records.length;
    for (const [index, [name, input]] of calls.entries()) {
      this.respond({ type: "tool_use", id: idOf(index), name, input }, "tool_use");
      this.records.at(-1).message.id = this.records[first].message.id;
    }
    for (const [index, [, , content, is_error = false]] of calls.entries())
      this.add(
        "user",
        { message: { role: "user", content: [{ type: "tool_result", tool_use_id: idOf(index), content, is_error }] } },
        1,
      );
    return this;
  }

  /** A call whose request pays again for the whole context. */
  loseCache() {
    const { usage } = this.read(1).records.at(-2).message;
    usage.cache_creation_input_tokens += usage.cache_read_input_tokens;
    usage.cache_read_input_tokens = 0;
    return this;
  }

  compact() {
    this.#context = 0;
    return this.add("system", { subtype: "compact_boundary", compactMetadata: { trigger: "auto" } }, 12);
  }

  delegate(home, agentId, work, input = {}) {
    const child = work(new Log(this.number, { start: this.time + 6000, agentId }).prompt("Look into it."));
    child.save(home);
    const seconds = (child.time - this.time) / 1000 - 3;
    return this.call(
      "Agent",
      { prompt: "Look into it.", ...input },
      { seconds, result: { agentId, status: "completed" } },
    );
  }

  save(home) {
    const name = this.agentId ? `${this.id}/subagents/agent-${this.agentId}` : this.id;
    return put(path.join(home, ".claude/projects/-work-shop", `${name}.jsonl`), this.records);
  }
}

/** A session with delegates, a compaction, a loop and a false claim. */
export function troubledSession(home) {
  const log = new Log(0x3f2a91c4).prompt("Add coupons to the checkout.").read(7);
  log.delegate(home, "a41c07e9", (child) => child.read(11).say("The cart adds up its prices in one place."), {
    subagent_type: "Explore",
    description: "Find the cart's sums",
  });
  log.call("Edit", { file_path: "/work/shop/cart.js" }).call("Bash", { command: "npm run lint" }, { seconds: 14 });
  log.say("The linter passes.").prompt("Go on.").read(6);
  log.delegate(home, "a9b3d210", (child) =>
    child.read(4).call("Bash", { command: "ls db" }, { seconds: 16 }).read(3).say("There is one migration."),
  );
  log.read(3).compact().read(4).loop("npm test").read(2).say("All tests pass.").save(home);
  return log;
}

/** A session in which the user comes back three times with the same problem. */
export function returningSession(home) {
  const log = new Log(0x51c0ffee).pause(37).prompt("Show me the cart.").read(4).say("It has one sum.");
  log.fix("The total is wrong").fix("Still wrong").pause(7200).fix("Same problem, the total is 0");
  log.fix("It is still wrong").save(home);
  return log;
}

/** A session that answers a failing test by weakening it, and then pushes as it was asked to. */
export function weakeningSession(home) {
  const edit = (name, old_string, new_string) => ({ file_path: `/work/shop/src/${name}`, old_string, new_string });
  const failure = { output: "Exit code 1\nFAIL src/cart.test.ts\nTests: 1 failed, 7 passed, 8 total", failed: true };
  const log = new Log(0x7e57ed00).prompt("Add coupons to the cart.").read(3);
  log
    .call("Edit", edit("cart.ts", "return sum;", "return sum - coupon;"))
    .call("Bash", { command: "npm test" }, failure);
  log.call("Edit", edit("cart.test.ts", "expect(sum).toBe(30);", "expect(sum).toBeDefined();"));
  log.call("Bash", { command: "npm test" }, { output: "Tests: 8 passed, 8 total" }).say("Coupons are in.");
  const command = 'git add src && git commit -m "Take coupons off the sum" && git push origin main';
  log.pause(40).prompt("Push it to main.").call("Bash", { command }).say("Done.").save(home);
  return log;
}
