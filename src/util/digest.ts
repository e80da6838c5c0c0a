/** A short, stable name for a text (two rounds of FNV-1a). For telling things apart, not for security. */
export function digest(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x01000193;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x01000193);
    low = Math.imul(low ^ unit, 0x85ebca6b) ^ (low >>> 13);
  }
  return (high >>> 0).toString(16).padStart(8, "0") + ((low >>> 0) % 0x10000).toString(16).padStart(4, "0");
}
