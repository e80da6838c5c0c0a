/** In characters, for each of two generations. One holds the texts of a batch of events, as a rule. */
const CAPACITY = 2 ** 18;
/** What an entry takes beside its text. */
const ENTRY_SIZE = 64;

/** Remembers the answers for recent texts, since several detectors ask about each. */
export function memoized<Answer extends object | string>(workOut: (text: string) => Answer): (text: string) => Answer {
  let [young, old] = [new Map<string, Answer>(), new Map<string, Answer>()];
  let size = 0;
  return (text) => {
    let answer = young.get(text) ?? old.get(text);
    if (answer !== undefined) return answer;
    if (size > CAPACITY) [old, young, size] = [young, new Map(), 0];
    // A text is often a slice of a far longer one, which the key and the answer would keep in memory.
    const copy = ` ${text}`.slice(1);
    answer = workOut(copy);
    young.set(copy, answer);
    size += text.length + ENTRY_SIZE;
    return answer;
  };
}
