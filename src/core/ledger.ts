import type { Billing, PromptPart, Tier, Tokens } from "./event.js";

/** A model as one provider serves it at one tier. With the time, this decides the price. */
export interface Service {
  model?: string;
  provider?: string;
  tier?: Tier;
}

/** One billed response. */
export interface LedgerRow extends Required<Omit<Billing, "tier">> {
  /** The end of the provider's id, which a copy in a fork shares; "" where there is none. */
  id: string;
  /** From 1. */
  response: number;
  /** One of its ledger's `services`. */
  service: Service;
  /** To the second. */
  time: number | null;
}

/** Where a part of a prompt came from. A `result` is that of a tool which neither reads a file nor runs a command. */
export interface Source {
  kind: PromptPart["kind"] | "skill" | "prompt" | "model" | "file" | "command" | "result";
  name: string;
  /** The tool whose result it is. */
  tool?: string;
  /** It outlasts a compaction, and each of its lengths replaces the one before. */
  standing?: boolean;
}

/** Something that is part of every prompt that follows it. */
export interface Addition {
  /** The last response before it. For a result, the one that made the call. */
  response: number;
  /** Undefined for a compaction, after which no earlier message is sent. */
  source: Source | undefined;
  length: number;
}

/** A session's responses in order. The rows are strings: most are never looked at, and a string loads at once. */
export interface Ledger {
  services: Service[];
  /** The `Source`s, as JSON. */
  sources: string;
  /** `ID_LENGTH` characters for each response. */
  ids: string;
  /** `FIGURES_IN_ROW` numbers for each response, all parted by commas. */
  figures: string;
  /** Three numbers for each `Addition`: its response, its source and its length. */
  additions: string;
}

const ID_LENGTH = 10;
const FIGURES_IN_ROW = 10;
/** A recorded cost is kept as a whole number, which is short. */
const UNITS_IN_USD = 1e9;
const ROWS_IN_BLOCK = 256;

/** A ledger that is being written. Rows are joined a block at a time: a flat string takes a fifth of the memory. */
export interface LedgerDraft {
  blocks: Record<"ids" | "figures" | "additions", string[]>;
  ids: string[];
  figures: number[];
  additions: number[];
  /** A row holds the seconds since the row before it. */
  second: number;
}

export function startLedger(): LedgerDraft {
  return { blocks: { ids: [], figures: [], additions: [] }, ids: [], figures: [], additions: [], second: 0 };
}

function closeBlock(draft: LedgerDraft): void {
  draft.blocks.ids.push(
    draft.ids
      .splice(0)
      .join("")
      .replace(/[^\w ]/g, "_"),
  );
  for (const list of ["figures", "additions"] as const)
    if (draft[list].length > 0) draft.blocks[list].push(JSON.stringify(draft[list].splice(0)).slice(1, -1));
}

export function addRow(
  draft: LedgerDraft,
  { id, serviceIndex, time }: Pick<LedgerRow, "id" | "time"> & { serviceIndex: number },
  { input, output, cache_read, cache_write }: Tokens,
  { longCacheWrite = 0, cacheUnrecorded = false, isSum = false, recordedUsd = 0 }: Billing,
): void {
  const second = time === null ? 0 : Math.floor(time / 1000);
  draft.figures.push(
    serviceIndex,
    input,
    output,
    cache_read,
    cache_write,
    longCacheWrite,
    Number(cacheUnrecorded),
    Number(isSum),
    Math.round(recordedUsd * UNITS_IN_USD),
    second - draft.second,
  );
  draft.second = second;
  if (draft.ids.push(id.slice(-ID_LENGTH).padStart(ID_LENGTH)) === ROWS_IN_BLOCK) closeBlock(draft);
}

/** A source index of -1 is a compaction. */
export function addAddition(draft: LedgerDraft, response: number, sourceIndex: number, length: number): void {
  draft.additions.push(response, sourceIndex, length);
}

export function finishLedger(draft: LedgerDraft, services: Service[], sources: Source[]): Ledger {
  closeBlock(draft);
  const { ids, figures, additions } = draft.blocks;
  return {
    services,
    sources: JSON.stringify(sources),
    ids: ids.join(""),
    figures: figures.join(),
    additions: additions.join(),
  };
}

/** The models that answered, in the order of their first response. */
export function modelsIn({ services }: Ledger): string[] {
  return [...new Set(services.flatMap(({ model }) => model ?? []))];
}

export function responseId({ ids }: Ledger, index: number): string {
  return ids.slice(index * ID_LENGTH, (index + 1) * ID_LENGTH).trim();
}

/** Gives the row of a response, counting from 1. A row is built only when it is asked for. */
export function rowReader(ledger: Ledger): (response: number) => LedgerRow | undefined {
  const figures: number[] = JSON.parse(`[${ledger.figures}]`);
  for (let at = 2 * FIGURES_IN_ROW - 1; at < figures.length; at += FIGURES_IN_ROW)
    figures[at] = (figures[at] ?? 0) + (figures[at - FIGURES_IN_ROW] ?? 0);
  return (response) => {
    let next = (response - 1) * FIGURES_IN_ROW;
    if (next < 0 || next >= figures.length) return undefined;
    const take = (): number => figures[next++] ?? 0;
    return {
      id: responseId(ledger, response - 1),
      response,
      service: ledger.services[take()] ?? {},
      usage: { input: take(), output: take(), cache_read: take(), cache_write: take() },
      longCacheWrite: take(),
      cacheUnrecorded: take() === 1,
      isSum: take() === 1,
      recordedUsd: take() / UNITS_IN_USD,
      time: take() * 1000 || null,
    };
  };
}

export function rowsOf(ledger: Ledger): LedgerRow[] {
  const rowAt = rowReader(ledger);
  const rows: LedgerRow[] = [];
  for (let row = rowAt(1); row; row = rowAt(row.response + 1)) rows.push(row);
  return rows;
}

export function additionsOf(ledger: Ledger): Addition[] {
  const sources: Source[] = JSON.parse(ledger.sources);
  const figures: number[] = JSON.parse(`[${ledger.additions}]`);
  return Array.from({ length: figures.length / 3 }, (_, index) => ({
    response: figures[3 * index] ?? 0,
    source: sources[figures[3 * index + 1] ?? -1],
    length: figures[3 * index + 2] ?? 0,
  }));
}
