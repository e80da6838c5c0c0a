import { ANY_WORDS } from "../../core/remedy.js";
import { redactSecrets } from "../../privacy/secrets.js";
import type { Step } from "../shell/step.js";

const PLAIN = /^[\w@./+-][\w@./:+-]{0,59}$/;

/**
 * The words by which a permission rule would know this step: its program and those `marks` that it has, in their
 * order, with a gap for any others between them. Undefined if one of them is more than a plain word.
 */
export function guardOf({ runner, path, args }: Step, marks: readonly string[]): string | undefined {
  const telling = args[0] === "-C" ? ["-C", ...marks] : marks;
  const places = telling.map((mark) =>
    args.findIndex((arg) => arg === mark || arg.endsWith(`/${mark}`) || arg.startsWith(`${mark}=`)),
  );
  const words = places
    .filter((place) => place >= 0)
    .sort((a, b) => a - b)
    .flatMap((place, index, sorted) => {
      const mark = telling[places.indexOf(place)] ?? "";
      const follows = place === (sorted[index - 1] ?? -1) + 1 && !args[place]?.endsWith(`/${mark}`);
      return follows ? mark : [ANY_WORDS, mark];
    });
  const all = [...(runner?.split(" ") ?? []), path, ...words];
  const guard = all.join(" ");
  return all.every((word) => PLAIN.test(word)) && redactSecrets(guard) === guard ? guard : undefined;
}
