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
