import { expect, test } from "vitest";
import { actionOf, resultOf } from "./tools.js";

const ended = (tool, input, metadata) =>
  resultOf(tool, { status: "completed", input, metadata }, actionOf(tool, input), false);
const diff = "Index: a\n@@ -1 +1 @@\n-a\n+b\n";
const hunks = [{ removed: "a\n", added: "b\n", line: 1 }];

test.each([
  ["edit", { diff }, { path: "/a", change: "modify", hunks }],
  ["write", { filepath: "/a", exists: true }, { path: "/a", change: "modify", whole: true }],
  [
    "apply_patch",
    { files: [{ filePath: "/a", movePath: "/b", type: "move", diff }] },
    { path: "/b", movedFrom: "/a", hunks },
  ],
])("what %s changed", (tool, metadata, change) => {
  expect(ended(tool, { filePath: "/a" }, metadata).changes).toMatchObject([change]);
});

test("a question's answers", () => {
  const { answers } = ended(
    "question",
    { questions: [{ question: "Which?" }, { question: "Why?" }] },
    { answers: [["a", "b"], []] },
  );
  expect(answers).toEqual([{ question: "Which?", answer: "a, b" }]);
});
