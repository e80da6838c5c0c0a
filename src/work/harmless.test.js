import { expect, test } from "vitest";
import { isHarmless } from "./harmless.js";

test.each([
  "npm test",
  "npm run lint",
  "uv run pytest tests/unit",
  "cargo build",
  "git status --short",
  "git add .",
  "git push",
  "git push -u origin main",
])("%s is harmless", (command) => {
  expect(isHarmless(command)).toBe(true);
});

test.each([
  "rm -rf build",
  "cat .env",
  "npm publish",
  "sudo npm test",
  "npm test && rm x",
  "npm run test:reset-db",
  "mvn test deploy",
  "make test clean",
  "make test down",
  "npm run test:nuke-db",
  "pytest --basetemp /home/me",
  "gcc -o main.c main.c",
  "git add .env",
  "./test.sh",
  "git push -f",
  "git push origin +main",
  "git push origin :main",
  "git push --mirror",
  "git reset --hard",
  "git branch -D main",
  "git commit --no-verify",
  "git diff --output=a.ts",
  "git -c core.pager=sh log",
])("%s may do harm", (command) => {
  expect(isHarmless(command)).toBe(false);
});
