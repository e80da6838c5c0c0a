import { expect, test } from "vitest";
import { readLog } from "../../../test/support/events.js";
import { ask, edit, recordsOf, sh } from "../../../test/support/sessions.js";

const more = (payload_type, payload) => ({ payload_type, payload });

test("an edit's diff", () => {
  const story = [ask(), edit("a.js", "b", 0, { output: "edited\n--- original\n+++ updated\n@@\n-a\n+b\n" })];
  expect(readLog(recordsOf("muse", story))("tool_result")[0].changes).toMatchObject([
    { hunks: [{ removed: "a\n", added: "b\n" }] },
  ]);
});

test("a background command ends with its item in the inbox", () => {
  const records = recordsOf("muse", [ask(), sh("make")]);
  const pending = { call_id: "id1", task_id: "t", outcome: { task_completion: { kind: "pending" } } };
  const source = { source: "background_task_terminal", task_id: "t", terminal_kind: "failed" };
  const of = readLog([
    ...records.toSpliced(-1, 0, more("tool_batch.effect.terminal", { record: pending })),
    more("runtime.session", { kind: "run", event: { kind: "inbox_item_queued", source } }),
  ]);
  expect(of("job_start", "job_end")).toMatchObject([{ callId: "id1" }, { status: "failed" }]);
});
