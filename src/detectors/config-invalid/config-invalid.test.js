import { expect, test } from "vitest";
import { configInvalid } from "./index.js";

const session = (version, ...incidents) => ({ facts: { profile: { version }, incidents } });
const fieldsOf = (faults, ...members) =>
  configInvalid.inspect({ config: [], ...faults }, members, { home: "/home/a" }).map(({ fields }) => fields);
const fault = { path: "/home/a/settings.json", line: 3, column: 9, kind: "refused", cause: "no such key" };

test("a fault names its file and place", () => {
  expect(fieldsOf({ config: [fault] })).toMatchObject([{ subject: "~/settings.json:3:9", kind: "refused" }]);
});

test("what only a later version refuses is no fault until a session has that version", () => {
  const faults = { config: [{ ...fault, since: "2.1.0" }] };
  expect(fieldsOf(faults, session("2.0.9"))).toEqual([]);
  expect(fieldsOf(faults, session("2.0.9"), session("2.1.0"))).toHaveLength(1);
});

test("a key that overrides the login matters once a session has ended on the account", () => {
  const ended = { endedOnAccount: true };
  expect(fieldsOf({ routeIn: () => ({ overridesLogin: "API_KEY" }) }, session("1"))).toEqual([]);
  expect(fieldsOf({ routeIn: () => ({ overridesLogin: "API_KEY" }) }, session("1", ended))).toMatchObject([
    { kind: "overrides_login" },
  ]);
});
