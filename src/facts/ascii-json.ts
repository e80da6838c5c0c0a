const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * A text that has nothing but ASCII outside its JSON strings, with the rest escaped. It loads several times as fast.
 * The copy through a buffer makes V8 keep one byte for each character, and not two.
 */
export function asciiJson(json: string): string {
  return Buffer.from(json.replace(/[\u0080-\uffff]/g, escaped), "latin1").toString("latin1");
}
