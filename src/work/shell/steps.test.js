import { expect, test } from "vitest";
import { stepsOf } from "./steps.js";

const spelled = (steps) => steps.map(({ program, args }) => [program, ...args].join(" "));

test.each([
  ["sudo -u web env CI=1 timeout 60 npx vitest run", ["vitest run"]],
  ["bash -lc 'make && make test'", ["make", "make test"]],
  ["ssh -i key -p 22 web 'ls; uptime'", ["ls", "uptime"]],
  ["ssh web <<'E'\nuptime\nE", ["uptime"]],
  ["ssh -N web", ["ssh -N web"]],
  ["docker exec -it -u root db psql shop", ["psql shop"]],
  ["docker compose -f dev.yml run --rm app pytest", ["pytest"]],
  ["docker compose up -d", ["docker compose up -d"]],
  ["kubectl exec -n shop web -- ls", ["ls"]],
  ["python3 -B -m unittest -v", ["unittest -v"]],
  ["python3 train.py -m small", ["python3 train.py -m small"]],
  ["powershell.exe -NoProfile -Command \"cd 'a b'; dotnet test\"", ["cd a b", "dotnet test"]],
])("Bash: %s", (line, expected) => {
  expect(spelled(stepsOf(line))).toEqual(expected);
});

test.each([
  ['& "C:\\Program Files\\nodejs\\npm.cmd" test 2>&1 | Select-Object -Last 5', ["npm test", "Select-Object -Last 5"]],
  ["$env:CI = '1'; $out = cargo test", [":", "cargo test"]],
  ["if ($LASTEXITCODE -ne 0) { git status } # why; not", ["git status"]],
  ["git commit -m @'\nrm x; y\n'@", ["git commit -m rm x; y"]],
])("PowerShell: %s", (line, expected) => {
  expect(spelled(stepsOf(line, "powershell"))).toEqual(expected);
});

test("cmd", () => {
  const steps = stepsOf("cd /d C:\\shop && gradlew.bat test > out.txt 2>nul", "cmd");
  expect(steps[1]).toMatchObject({ program: "gradlew", folders: ["C:\\shop"], writes: ["out.txt"], decides: true });
});

test("a step knows what carried it, and where it ran", () => {
  expect(stepsOf("cd web; ssh web 'docker exec app ls'")[1]).toMatchObject({
    via: { program: "ssh" },
    place: "server",
    folders: [],
  });
});

test.each([
  ["set -e; npm test; echo done", true],
  ["set -o errexit; npm test; echo done", true],
  ["set -euo pipefail; npm test | tail", true],
  ["set -e; (set +e; ls); npm test; echo done", true],
  ["set -e; set +e; npm test; echo done", false],
  ["set -e; set +o errexit; npm test; echo done", false],
  ["set +o pipefail; npm test | tail", false],
  ["set -- -e; npm test; echo done", false],
  ["(set -e; cd x); npm test; echo done", false],
  ["a=$(set -o pipefail; ls); npm test | tail", false],
])("in `%s`, that the tests decide the exit status is %s", (line, decides) => {
  expect(stepsOf(line).find(({ program }) => program === "npm").decides).toBe(decides);
});
