import { describe, expect, test } from "vitest";
import { classifyProviderError } from "../src/agents/kit/provider-errors.ts";
import { json, put, tempDir } from "./support/cli.js";
import { ask, logPath, recordsOf, say, UUID } from "./support/sessions.js";

/** A Muse session in which each turn ends on this error. */
async function findingsAfter(reason, { turns = 1, env } = {}) {
  const home = tempDir();
  const events = [
    { kind: "terminal", terminal: "failed", reason },
    { kind: "started", prompt: "Again." },
  ];
  const rest = Array.from({ length: 2 * turns - 1 }, (_, index) => ({
    payload_type: "runtime.session",
    payload: { kind: "run", event: events[index % 2] },
  }));
  put(logPath(home, "muse"), [...recordsOf("muse", [ask()]), ...rest]);
  return (await json(home, ["diagnose", "--all"], { env })).findings;
}

describe("the next step follows the message, and not the status", () => {
  test.each([
    ["400: Third-party apps now draw from your extra usage", /Buy extra usage/],
    ["400: Your credit balance is too low", /waiting will not bring any/],
    ["429: You have hit your weekly limit", /Wait for the reset/],
    ["429: Extra usage is required for long context requests", /standard context/],
    ["429: Request too large for m1 on tokens per min", /Compact the session/],
    ["429: You have hit your monthly spend limit", /Raise that limit/],
    ["429: Rate limit reached on tokens per min. See /account/billing", /Wait a little/],
    ['429: {"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}', /no credit/],
    ["400: The provided model identifier is invalid", /Choose another/],
    ["400: tools.12.input_schema: JSON schema is invalid", /MCP server/],
    ["403: x is not authorized to perform: bedrock:InvokeModel", /Get the permission/],
    ["400: Your account was suspended", /switched this account off/],
    ["400: The input token count (9) exceeds the maximum", /Compact the session/],
    ["502: <html>Bad Gateway</html>", /Wait a little/],
    ["429: Too many requests", /Wait a little/],
    ["403: Country, region, or territory not supported", /not at fault.*VPN/],
    ["400: User location is not supported for the API use", /not at fault.*VPN/],
    ["403: <html>Blocked</html>", /proxy or firewall/],
    ["403: Project p does not have access to model m1", /Choose another/],
    ["404: The model m1 does not exist", /Choose another/],
    ["400: This organization has been disabled", /switched this account off/],
    ["403: The security token included in the request is expired", /aws sso login/],
    ["400: API key not valid", /API key is missing or was refused/],
    ["401: Unauthorized", /Sign in again/],
    ["400: The m2 model requires a newer version", /Update it/],
    ["400: context_management: Extra inputs are not permitted", /field or a value/],
    ["transport error: self-signed certificate in chain", /root certificate/],
    ["transport error: ECONNREFUSED", /Nothing listens/],
  ])("%s", async (error, advice) => {
    const [finding, ...others] = await findingsAfter(error.replace(/^\d/, "API error $&"));
    expect(finding.nextAction).toMatch(advice);
    expect(others).toEqual([]);
  });
});

test("an error that repeats blocks a resume only if the conversation may be its cause", async () => {
  const categoriesOf = async (error) => (await findingsAfter(error, { turns: 3 })).map(({ category }) => category);
  expect(await categoriesOf("API error 400: Invalid model m1")).toEqual(["provider_error"]);
  expect(await categoriesOf("API error 404: Nothing here")).toEqual(["provider_error"]);
  expect(await categoriesOf("API error 400: Unknown parameter: input[3].name")).toEqual(["resume_blocked"]);
});

test("--rescue is not offered for an agent whose sessions it cannot write", async () => {
  const error = "API error 400: the number of function response parts is wrong";
  expect(classifyProviderError(error).class).toBe("history");
  const [{ category, nextAction }] = await findingsAfter(error, { turns: 2 });
  expect(category).toBe("resume_blocked");
  expect(nextAction).toMatch(/Start a new session/);
  expect(nextAction).not.toContain("--rescue");
});

describe("the next step follows this machine's settings", () => {
  const GATEWAY = { ANTHROPIC_BASE_URL: "https://user:hunter2@gateway.test" };

  async function adviceOn(text, env, { byPath = false, command = "diagnose" } = {}) {
    const home = tempDir();
    const [prompt, answer] = recordsOf("claude-code", [ask(), say(text)]);
    const log = put(logPath(home, "claude-code"), [prompt, { ...answer, isApiErrorMessage: true }]);
    put(`${home}/.claude/.credentials.json`, JSON.stringify({ claudeAiOauth: { accessToken: "t" } }));
    const { findings } = await json(home, [command, byPath ? log : UUID], { env });
    return findings.find(({ category }) => category === "provider_error").nextAction;
  }

  test.each([
    ["API Error: 401 Unauthorized", {}, /Run \/login/],
    ["API Error: 401 Unauthorized", GATEWAY, /^Requests go to the base URL from ANTHROPIC_BASE_URL,/],
    ["API Error: 401 OAuth token has expired", GATEWAY, /^Run \/login/],
    ["API Error: 401 Unauthorized", { ANTHROPIC_BASE_URL: "https://api.anthropic.com" }, /^Run \/login/],
    ["Credit balance is too low", { ANTHROPIC_API_KEY: "k" }, /^The key from ANTHROPIC_API_KEY .* Unset/],
    ["API Error: Connection error.", { https_proxy: "http://p.test" }, /A proxy is set in https_proxy\./],
  ])("%s with %j", async (error, env, advice) => {
    const found = await adviceOn(error, env);
    expect(found).toMatch(advice);
    expect(found).not.toContain(".test");
  });

  test("in a review too", async () => {
    expect(await adviceOn("API Error: 401 Unauthorized", GATEWAY, { command: "review" })).toMatch(/^Requests go to/);
  });

  test("but not for a log from elsewhere", async () => {
    expect(await adviceOn("API Error: 401 Unauthorized", GATEWAY, { byPath: true })).toMatch(/Run \/login/);
  });
});

test.each([
  ["Credit balance is too low", true],
  ["API Error: 529 Overloaded", false],
])("after `%s`, that a key which overrides the login is blamed is %s", async (text, isBlamed) => {
  const home = tempDir();
  const message = { role: "assistant", model: "<synthetic>", content: [{ type: "text", text }] };
  const refusal = { type: "assistant", sessionId: UUID, uuid: "last", isApiErrorMessage: true, message };
  put(logPath(home, "claude-code"), [...recordsOf("claude-code", [ask()]), refusal]);
  put(`${home}/.claude/.credentials.json`, JSON.stringify({ claudeAiOauth: { accessToken: "fake" } }));
  const { findings } = await json(home, ["diagnose", "--all"], { env: { ANTHROPIC_API_KEY: "fake" } });
  expect(findings.some(({ title }) => title === "An API key overrides the subscription")).toBe(isBlamed);
});
