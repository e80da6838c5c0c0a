import { flattened, shorten } from "../privacy/gate.js";

/** A text that can be told at any length: as the room shrinks, what says least goes first. */

/** The characters that a text gets on a crowded page, and on a roomy one. */
export type Room = readonly [least: number, most: number];

/** Stands for a line break in code, where a space would change the meaning. */
export const LINE_BREAK = "⏎";
export const ELLIPSIS = "…";
/** Less than this says nothing. */
const SHORTEST_PIECE = 45;
const SAYS_SOMETHING = /[^\s{}[\](),;]/;
const BREAKS = { prose: /\n|(?<=[.!?:]) (?=[A-Z*`])|(?<=。)/, command: /\n|(?<= (?:&&|\|\|)|;) /, lines: /\n/ };

interface Piece {
  text: string;
  position: number;
  startsLine: boolean;
}

export interface Passage {
  /** The most telling first. */
  pieces: Piece[];
  /** How many pieces the whole text has. */
  count: number;
  room: Room;
}

export interface Telling {
  /** Prose is cut between sentences, a command between its steps, and the rest between lines. */
  form: keyof typeof BREAKS;
  room: Room;
  /** Picks the pieces that are kept wherever they stand. */
  matters?(piece: string): boolean;
  /** The end says more than the start, as in an output. */
  endFirst?: boolean;
  /** The line breaks are shown. */
  isCode?: boolean;
  /** Only this many characters at each end are looked at. */
  reach?: number;
}

export const sentencesOf = (text: string): string[] =>
  text.split(BREAKS.prose).flatMap((part) => flattened(part) || []);

const isWordy = ({ text }: Piece): boolean => SAYS_SOMETHING.test(text);

/** `whole` has been tidied. Only what the most room could show is kept. */
export function passageOf(
  whole: string,
  { form, room, matters, endFirst, isCode, reach = Infinity }: Telling,
): Passage {
  const text = whole.length > 2 * reach ? `${whole.slice(0, reach)}\n${ELLIPSIS}\n${whole.slice(-reach)}` : whole;
  const parts = text.split("\n").flatMap((line) =>
    line
      .split(BREAKS[form])
      .flatMap((part) => flattened(part) || [])
      .map((part, index) => ({ text: part, startsLine: isCode === true && index === 0 })),
  );
  const all = parts.map((part, position) => ({ ...part, position }));
  // The last lines of an output are often only closing brackets.
  const inOrder = endFirst ? all.toReversed().sort((a, b) => Number(isWordy(b)) - Number(isWordy(a))) : all;
  const isShort = text.length <= room[0];
  const telling = matters && !isShort ? all.filter((piece) => matters(piece.text)) : [];
  // A request or an admission often comes last.
  const ends = endFirst ? [] : inOrder.slice(-1);
  const ranked = [...new Set([...inOrder.slice(0, 1), ...telling, ...ends, ...inOrder])];
  let left = room[1];
  const pieces = ranked.filter((piece) => {
    const fits = left > 0;
    left -= Math.min(piece.text.length, room[1] / 2);
    return fits;
  });
  return { pieces, count: all.length, room };
}

const clipped = (text: string, length: number): string =>
  text.length <= length ? text : shorten(text, { head: Math.ceil(length * 0.65), tail: Math.floor(length * 0.35) });

/** `roomShare` is 0 on a crowded page and 1 on a roomy one. No long piece takes all the room from the others. */
export function told({ pieces, count, room: [least, most] }: Passage, roomShare: number): string {
  const room = least === most ? most : least + (most - least) * roomShare;
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0);
  const kept: Piece[] = [];
  let [left, toCome] = [room, length];
  for (const piece of pieces) {
    toCome -= piece.text.length;
    const allowed = Math.min(left, Math.max(room / 2, 2 * SHORTEST_PIECE, left - toCome));
    if (allowed < Math.min(SHORTEST_PIECE, piece.text.length) && (kept.length > 0 || least === 0)) break;
    kept.push({ ...piece, text: clipped(piece.text, allowed) });
    left -= Math.min(piece.text.length, allowed);
  }
  kept.sort((a, b) => a.position - b.position);
  const words = kept.flatMap(({ text, position, startsLine }, index) => {
    const follows = position === (kept[index - 1]?.position ?? -1) + 1;
    return follows ? (startsLine && index > 0 ? [LINE_BREAK, text] : text) : [ELLIPSIS, text];
  });
  const isCutOff = (kept.at(-1)?.position ?? -1) !== count - 1;
  return [...words, ...(isCutOff ? [ELLIPSIS] : [])].join(" ");
}
