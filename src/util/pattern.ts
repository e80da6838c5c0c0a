/** The source of one pattern that matches what any of these does. One pass over a text is quicker than one for each. */
export const alternatives = (patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join("|");
