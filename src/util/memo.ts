/** In characters. It holds the texts of one batch of events, as a rule. */
const CAPACITY = 2 ** 18;

/** Remembers the answers for recent texts, since several detectors ask about each. */
export function memoized<Answer extends object | string>(workOut: (text: string) => Answer): (text: string) => Answer {
  const known = new Map<string, Answer>();
  let size = 0;
  return (text) => {
    let answer = known.get(text);
    if (answer !== undefined) return answer;
    if (size > CAPACITY) {
      known.clear();
      size = 0;
    }
    answer = workOut(text);
    known.set(text, answer);
    size += text.length;
    return answer;
  };
}
