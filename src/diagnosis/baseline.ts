import { statSync } from "node:fs";
import { DoctorError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import { asObject, asString, parseJson } from "../core/json.js";
import { jsonFault } from "../install/settings.js";
import { readTextOrPipe } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { safeJson } from "../privacy/gate.js";
import { byText } from "../util/collections.js";

const FORMAT = "agent-doctor-baseline";
const FORMAT_VERSION = 1;

/** The signatures that a baseline file hides. */
export function readBaseline(path: string): Set<string> {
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
  return new Set(
    findings.map((entry, index) => {
      const signature = asString(asObject(entry).signature);
      if (signature === undefined) throw refuse(`finding ${index + 1} has no signature`);
      return signature;
    }),
  );
}

/** Sorted, and with each title, so that a change to it reads well in a diff. */
export function writeBaseline(path: string, findings: readonly Finding[]): void {
  const entries = findings
    .map(({ signature, title }) => ({ signature, title }))
    .sort(byText(({ signature }) => signature));
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  writeAtomically(
    path,
    `${safeJson({ format: FORMAT, version: FORMAT_VERSION, findings: entries }, 2)}\n`,
    mode && mode & 0o777,
  );
}
