/** A title in lower case, with hyphens for all but its letters and digits. */
export function slug(title: string): string {
  return title
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
}
