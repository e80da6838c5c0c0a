import type { ChildLink, DiagnosedSession, Member, Scanned, SpendFacts } from "../core/facts.js";

export const parentIdOf = ({ session, facts }: Scanned<SpendFacts>): string | undefined =>
  session.parentId ?? facts.profile.parentId;

/** A session that the user started. A subagent is none, even if its parent's log was not read. */
export const isTopLevel = (member: DiagnosedSession): boolean =>
  !member.parent && !member.helper && parentIdOf(member) === undefined;

export function rootOf<One extends Member>(member: One): One {
  let root = member;
  while (root.parent) root = root.parent;
  return root;
}

/** Those whose parent is not among them. */
export function topmost<One extends Member>(members: readonly One[]): One[] {
  const given = new Set(members);
  return members.filter(({ parent }) => !parent || !given.has(parent));
}

export function withDescendants<One extends Member>(member: One): One[] {
  const family = [member];
  for (const { children } of family) for (const child of children) family.push(child);
  return family;
}

/** The children that its log names and whose own logs were not read, helpers aside. */
export function unreadLinks({ facts, children }: DiagnosedSession): ChildLink[] {
  if (facts.links.length === 0) return [];
  const read = new Set(children.map(({ link }) => link));
  return facts.links.filter((link) => !link.helper && !read.has(link));
}

/** Whether a child ended without finishing its task. One that its parent stopped has not failed. */
export function childFailed({ link, facts }: DiagnosedSession): boolean {
  if (link?.status === "stopped" || link?.status === "cancelled") return false;
  return facts.lastRun?.outcome === "failed" || link?.status === "failed" || link?.status === "exhausted";
}
