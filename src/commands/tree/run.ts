import type { Link, Links, StateFailure } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { Session } from "../../core/session.js";
import { inspectSession } from "../../sessions/inspect.js";
import { markedChildren, outlineIfReadable } from "../../sessions/outline.js";
import { type ChildFinder, childFinder } from "../../sessions/select.js";

const MAX_DEPTH = 50;

export interface TreeOptions {
  selector: string;
  /** 0 or less for as deep as it goes. */
  depth?: number;
  observers?: boolean;
}

export interface TreeNode extends Omit<Link, "session" | "edge"> {
  /** Absent from the root. */
  edge?: Link["edge"];
  failures?: StateFailure[];
  children?: TreeNode[];
}

const joinNotes = (...notes: (string | undefined)[]): string | undefined =>
  notes.filter(Boolean).join("; ") || undefined;

/** For an agent that keeps no record of its delegates, a child's status is how its own last run ended. */
function linksFromLogs(childrenOf: ChildFinder, session: Session): Links {
  const links = markedChildren(childrenOf, session).map((child): Link => {
    const status = outlineIfReadable(child)?.outcome;
    const names = { session_id: child.id, transcript_ref: child.ref };
    const note = status ? undefined : "transcript unreadable";
    return { ...names, status, edge: child.helper ? "helper" : "delegate", note, session: child };
  });
  return { links };
}

export async function tree(env: Environment, options: TreeOptions): Promise<TreeNode & { runtime: string }> {
  const { session: root, subject, inspection } = await inspectSession(options.selector, env);
  const childrenOf = childFinder(env);
  const linksOf = (session: Session): Links => inspection?.links(session, env) ?? linksFromLogs(childrenOf, session);
  const shown = new Set<string>();

  function expand(session: Session, levels: number): Pick<TreeNode, "note" | "failures" | "children"> {
    if (levels === 0) {
      const hasChildren = linksOf(session).links.some((link) => link.edge !== "observer");
      return { note: hasChildren ? "depth limit (children not expanded)" : undefined };
    }
    if (shown.has(session.id)) return { note: "already shown (cycle)" };
    shown.add(session.id);
    const { links, failures, note } = linksOf(session);
    const children = links
      .filter((link) => options.observers || link.edge !== "observer")
      .map((link) => nodeOf(link, levels));
    return { note, failures, children: children.length > 0 ? children : undefined };
  }

  function nodeOf({ session, ...link }: Link, levels: number): TreeNode {
    if (!session) return { ...link, note: joinNotes(link.note, "transcript not found") };
    const below = link.edge === "observer" ? {} : expand(session, levels - 1);
    return { ...link, ...below, note: joinNotes(link.note, below.note) };
  }

  const { depth = 0 } = options;
  return { ...subject, transcript_ref: root.ref, ...expand(root, depth > 0 ? Math.min(depth, MAX_DEPTH) : MAX_DEPTH) };
}
