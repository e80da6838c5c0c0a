const PLAIN_WORD = /^[\w@%+:,./-][\w@%+=:,./-]*$/;
/** Characters that a terminal would act on, or that the output gate would rewrite. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function quoteWord(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  const quoted = `'${word.replaceAll("'", "'\\''")}'`;
  return quoted.replace(UNPRINTABLE, (character) => {
    const bytes = [...new TextEncoder().encode(character)];
    return `'$'${bytes.map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")}''`;
  });
}

/** A command line that a POSIX shell splits back into exactly these words. */
export function shellLine(words: readonly string[]): string {
  return words.map(quoteWord).join(" ");
}
