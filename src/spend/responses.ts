import type { Member } from "../core/facts.js";
import { type Ledger, type LedgerRow, responseId, rowReader } from "../core/ledger.js";
import { promptTokens } from "../core/tokens.js";
import { getOrAdd } from "../util/collections.js";

/** A fork or a rescued copy repeats responses that were paid for once. Every count of tokens or money goes through here. */

/** Hands out each response once, from whichever of its copies is asked for first. */
export class Responses {
  readonly #ledgers = new Map<Member, { rowAt: ReturnType<typeof rowReader>; taken: Uint8Array }>();
  readonly #holders = new Map<string, Member>();
  readonly #mayHoldCopies: (member: Member) => boolean;

  constructor(mayHoldCopies: (member: Member) => boolean = () => true) {
    this.#mayHoldCopies = mayHoldCopies;
  }

  /** `response` counts from 1. */
  take(member: Member, response: number): LedgerRow | undefined {
    const { ledger, responses } = member.facts.profile;
    const { rowAt, taken } = getOrAdd(this.#ledgers, member, () => ({
      rowAt: rowReader(ledger),
      taken: new Uint8Array(responses + 1),
    }));
    const row = taken[response] ? undefined : rowAt(response);
    taken[response] = 1;
    return row && this.#isFirstCopy(member, row) ? row : undefined;
  }

  takeAll(member: Member): LedgerRow[] {
    const rows: LedgerRow[] = [];
    for (let response = 1; response <= member.facts.profile.responses; response++) {
      const row = this.take(member, response);
      if (row) rows.push(row);
    }
    return rows;
  }

  #isFirstCopy(member: Member, { id, usage }: LedgerRow): boolean {
    if (id === "" || !this.#mayHoldCopies(member)) return true;
    // The output count is left out, since a copy made in mid-response has a placeholder there.
    return getOrAdd(this.#holders, `${id} ${promptTokens(usage)}`, () => member) === member;
  }
}

/** Up to this many searches of a ledger are quicker than looking up each of its ids. */
const FEW = 16;

function idsIn(ledger: Ledger, count: number): string[] {
  return Array.from({ length: count }, (_, index) => responseId(ledger, index));
}

/**
 * The sessions that may share responses, so that the others need not be taken row by row. A copy keeps its times, so
 * it starts while its original was running, and its first response is in the original's ledger.
 */
export function sessionsWithCopies(members: readonly Member[]): Set<Member> {
  const sessions = members
    .map((member) => {
      const { ledger, startedAt, endedAt } = member.facts.profile;
      return { member, first: responseId(ledger, 0), from: startedAt ?? 0, to: endedAt ?? Infinity };
    })
    .filter(({ first }) => first !== "")
    .sort((a, b) => a.from - b.from);
  const startingWith = new Map<string, Member[]>();
  for (const { first, member } of sessions) getOrAdd(startingWith, first, () => []).push(member);

  const sharing = new Set([...startingWith.values()].filter((starters) => starters.length > 1).flat());
  sessions.forEach(({ member, first, to }, index) => {
    const { ledger, responses } = member.facts.profile;
    const meanwhile = sessions.slice(index + 1, index + 2 + FEW).filter(({ from }) => from <= to);
    const held =
      meanwhile.length > FEW
        ? idsIn(ledger, responses)
        : meanwhile.map((other) => other.first).filter((id) => ledger.ids.includes(id));
    for (const id of held)
      if (id !== first) for (const copy of startingWith.get(id) ?? []) sharing.add(member).add(copy);
  });
  return sharing;
}
