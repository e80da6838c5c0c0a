import { ask, event, say, sh, testDetector } from "../../../test/support/detector.js";
import { badResponses } from "./index.js";

const empty = say("", { goesOn: true });
const cut = (more) => say("The first half", { cut: true, ...more });

testDetector(badResponses, {
  healthy: {
    "one empty response that the agent gets past": [ask(), empty, sh("ls"), say()],
    "the response that writes a summary": [ask(), empty, event("compaction"), empty, event("compaction"), say()],
    "an answer that is cut and continued": [ask(), cut({ goesOn: true }), say()],
    "an empty response, and then Escape": [ask(), empty, event("run_end", { outcome: "cancelled" })],
  },
  broken: {
    "the work ends on an empty response": [[ask(), say("")], { category: "empty_response", severity: "high" }],
    "the user asks again": [[ask(), say(""), ask(), say()], { severity: "low", ended_turn: true, ended_work: false }],
    "two in a row": [[ask(), empty, empty, say()], { in_a_row: 2, ended_turn: false }],
    "the turn ends on a cut answer": [[ask(), cut(), ask(), say()], { category: "output_cutoff", severity: "medium" }],
  },
});
