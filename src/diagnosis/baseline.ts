import { statSync } from "node:fs";
import { DoctorError } from "../core/errors.js";
import { bySeverity } from "../core/finding.js";
import { asObject, parseJson } from "../core/json.js";
import { jsonFault } from "../install/settings/load.js";
import { readTextOrPipe } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { madeHere, safeJson } from "../privacy/gate.js";
import { byText, groupBy } from "../util/collections.js";
import { firstSignaturesOf } from "./first-signatures.js";
import type { Occurrence } from "./occurrence.js";
import { signatureOf } from "./signature.js";

const FORMAT = "agent-doctor-baseline";
const FORMAT_VERSION = 1;

interface Entry {
  signature: string;
  /** An entry without cases, as earlier releases wrote it, hides every case. */
  cases?: unknown[];
}

function entriesIn(path: string): Entry[] {
  const refuse = (cause: string): DoctorError => new DoctorError(`cannot use the baseline ${path}: ${cause}`);
  const text = readTextOrPipe(path);
  const data = parseJson(text);
  if (data === undefined) {
    const { line, cause } = jsonFault(text);
    throw refuse(line === undefined ? cause : `it is not valid JSON at line ${line}: ${cause}`);
  }
  const { format, version, findings } = asObject(data);
  if (format !== FORMAT || !Array.isArray(findings)) throw refuse("it was not written by --write-baseline");
  if (version !== FORMAT_VERSION)
    throw refuse(`its version is ${JSON.stringify(version)}, and this release reads ${FORMAT_VERSION}`);
  return findings.map((entry, index) => {
    const { signature, cases } = asObject(entry);
    if (typeof signature !== "string") throw refuse(`finding ${index + 1} has no signature`);
    if (cases !== undefined && !Array.isArray(cases)) throw refuse(`the cases of finding ${index + 1} are not a list`);
    return { signature, cases };
  });
}

const casesOf = ({ incident }: Occurrence): string[] => incident?.cases ?? [];
const checkIn = (signature: string): string => signature.slice(0, signature.lastIndexOf(":"));

/** Returns a function that tells whether the baseline hides an occurrence. */
export function readBaseline(path: string): (one: Occurrence) => boolean {
  const entries = entriesIn(path);
  const bySignature = groupBy(entries, ({ signature }) => signature);
  const whole = new Set(entries.flatMap(({ signature, cases }) => (cases ? [] : signature)));
  const mayBeOld = new Set([...whole].map(checkIn));
  return (one) => {
    const signature = signatureOf(one);
    const known = bySignature.get(signature)?.flatMap(({ cases = [] }) => cases);
    if (whole.has(signature) || (known && casesOf(one).every((name) => known.includes(name)))) return true;
    return mayBeOld.has(checkIn(signature)) && firstSignaturesOf(one).some((first) => whole.has(first));
  };
}

/** Sorted, and with each title, so that a change to it reads well in a diff. */
export function writeBaseline(path: string, occurrences: readonly Occurrence[]): void {
  const worstFirst = occurrences.toSorted(bySeverity);
  const entries = [...groupBy(worstFirst, (one) => signatureOf(one))]
    .map(([signature, group]) => ({
      signature,
      title: group[0]?.check.title,
      cases: [...new Set(group.flatMap(casesOf))].sort(),
    }))
    .sort(byText(({ signature }) => signature));
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  writeAtomically(
    path,
    `${safeJson({ format: FORMAT, version: FORMAT_VERSION, findings: madeHere(entries) }, 2)}\n`,
    mode && mode & 0o777,
  );
}
