import { call, event, testDetector, turn } from "../../../test/support/detector.js";
import { mcpFailure } from "./index.js";

const server = (state) => event("mcp_server", { server: "tickets", state });
const used = (outcome) => call("mcp__tickets__list", { type: "mcp", server: "tickets" }, { outcome });

testDetector(mcpFailure, {
  healthy: {
    "the tool reports an error of its own": turn("Go", used("error")),
    "the server comes back": turn("Go", used("server_down"), used("ok")),
  },
  broken: {
    "it did not start": [turn("Go", server("failed")), { subject: "tickets", started: false, failed_calls: 0 }],
    "it went away": [turn("Go", used("ok"), used("server_down")), { started: true, failed_calls: 1 }],
  },
});
