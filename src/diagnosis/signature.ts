import { fillText, type Lookup } from "../runbooks/template.js";
import { digest } from "../util/digest.js";
import { type Occurrence, runtimeOf, sessionOf } from "./occurrence.js";
import { lookupFor } from "./wording.js";

/** Gives a subject's id in place of its name, so that a signature outlasts a better name. */
function idLookupFor(one: Occurrence): Lookup {
  const { kind, subjectId } = one.incident ?? {};
  const lookup = lookupFor(one);
  return (name) => (subjectId !== undefined && name === `${kind}.subject` ? subjectId : lookup(name));
}

function occasionOf(one: Occurrence): string | number | undefined {
  const { check, incident } = one;
  if (check.cause) return fillText(check.cause, idLookupFor(one));
  return check.match ? "" : (incident?.identity ?? incident?.span.time ?? sessionOf(one)?.session.id);
}

/** `scope` ends the signature. By default it is the cause, which is the same wherever that cause recurs. */
export function signatureOf(one: Occurrence, scope?: string): string {
  const { runbook, check } = one;
  if (check.signature) return fillText(check.signature, idLookupFor(one));
  return [runbook.name, check.category, check.id, scope ?? digest(`${runtimeOf(one)} ${occasionOf(one)}`)].join(":");
}

/** Occurrences of one cause get one key, whichever agent they happened in. */
export function causeKeyOf(one: Occurrence): string {
  const { group } = one.check;
  return signatureOf(one, digest(group ? fillText(group, lookupFor(one)) : String(occasionOf(one))));
}
