import { expect, test } from "vitest";
import { commandSubject } from "../work/names.js";

test.each([
  ["cd web && npm test -- cart | tail", "npm test"],
  ["mkdir -p logs && make all > logs/make.txt", "make all"],
  ["cd web && mkdir logs && ls", "mkdir"],
])("the subject of %s is %s", (command, subject) => {
  expect(commandSubject(command)).toBe(subject);
});
