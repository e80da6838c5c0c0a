const partsOf = (version: string | undefined): number[] | undefined =>
  /^v?(\d+)\.(\d+)(?:\.(\d+))?/
    .exec(version ?? "")
    ?.slice(1)
    .map((part) => Number(part ?? 0));

/** False unless both are version numbers. */
export function isOlder(version: string | undefined, than: string | undefined): boolean {
  const [ours, theirs] = [partsOf(version), partsOf(than)];
  if (!ours || !theirs) return false;
  return (ours.map((part, index) => part - (theirs[index] ?? 0)).find(Boolean) ?? 0) < 0;
}

/** The version number in what a program's `--version` prints. */
export const versionIn = (output: string): string | undefined =>
  /\bv?(\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:-[a-z]{1,20}[.\d]{0,20})?)/.exec(output)?.[1];
