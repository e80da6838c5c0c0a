import { AGENTS, agentNamed, findAgent } from "../../../agents/registry.js";
import type { Agent } from "../../../core/agent.js";
import type { Environment } from "../../../core/environment.js";
import { DoctorError, UsageError } from "../../../core/errors.js";
import type { DiagnosedSession } from "../../../core/facts.js";
import type { Setup } from "../../../core/install.js";
import { rowsOf, type Service } from "../../../core/ledger.js";
import { CannotSeal, type Destination, type Sealing } from "../../../core/sealing.js";
import { copiesOnPath } from "../../../install/checks/binary.js";
import { loadSettings } from "../../../install/settings/load.js";
import { judgeSetup, loadSetup } from "../../../install/settings/setup.js";
import { rootOf } from "../../../sessions/relatives.js";
import { workspaceOf } from "../../../sessions/workspace.js";
import { type OwnReader, ownReader } from "./own-reader.js";

/** Who is asked: an agent's program, or a command of the user's own. */

export interface AgentReader {
  /** As a verdict names it. */
  id: string;
  title: string;
  program: string;
  sealing: Sealing;
  setup: Setup;
  destination: Destination;
}

export type ModelReader = AgentReader | OwnReader;

/** A model's or provider's name comes from a log and goes onto a command line, so only plain names pass. */
const PLAIN_NAME = /^[\w@][\w@.:/[\]-]{0,200}$/;

const askable = (): string =>
  AGENTS.flatMap(({ name, sealing }) => (sealing ? name : []))
    .sort()
    .join(", ");

/** What `--ask` was given: an agent, or else a command whose program exists. */
export function readerNamed(value: string, env: Environment): Agent | OwnReader {
  const reader = findAgent(value) ?? ownReader(value, env);
  if (reader) return reader;
  throw new UsageError(
    `--ask takes an agent (${askable()}) or a command, and "${value}" is neither. A session goes before --ask.`,
  );
}

/** The model that gave most of the session's responses. A subagent's may be a small one, so its root counts. */
export function serviceOf(member: DiagnosedSession): Service | undefined {
  const { ledger, model, provider } = rootOf(member).facts.profile;
  const rows = rowsOf(ledger);
  const responsesOf = (service: Service): number => rows.filter((row) => row.service === service).length;
  return ledger.services.toSorted((a, b) => responsesOf(b) - responsesOf(a))[0] ?? { model, provider };
}

export const refusalOf = ({ title }: Pick<ModelReader, "title">, { message }: CannotSeal): DoctorError =>
  new DoctorError(`${title} was not asked: it cannot be run here without tools, hooks and history, because ${message}`);

/** Unless the user names the agent, the text goes only to the party that has had it. `usual` holds inside the project. */
function requireSameParty({ title, name }: Agent, destination: Destination, usual: Destination): void {
  const reason =
    usual.name !== destination.name
      ? `that project's settings send its text to ${usual.name}, and outside the project it would go to`
      : destination.isNewParty && "the session's model was served by another party than";
  if (reason)
    throw new DoctorError(
      `${title} was not asked: ${reason} ${destination.name}. To agree to that, give --ask ${name}`,
    );
}

/** The reader of one log. Without an agent of the user's choice, it is the one that made the session, at the same provider. */
export async function agentReader(
  member: DiagnosedSession,
  { agent: named, model }: { agent?: Agent; model?: string },
  given: Environment,
): Promise<AgentReader> {
  const agent = named ?? agentNamed(member.session.runtime);
  const { title, name } = agent;
  const choose = `Name another with --ask: ${askable()}, or a command of your own`;
  const [sealing, install] = await Promise.all([agent.sealing?.(), agent.install?.()]);
  if (!sealing || !install)
    throw new DoctorError(`${title} was not asked: no way is known to run it without tools and history. ${choose}`);
  // The program reads its real settings, wherever the logs came from.
  const env = { ...given, stateDir: undefined };
  const [program] = copiesOnPath(install.programs, env);
  if (!program) throw new DoctorError(`${title} was not asked: ${install.programs[0]} is not on PATH. ${choose}`);
  const setup = judgeSetup(install, loadSettings(install.settingsFiles(env)), { env, workspace: env.home });
  const broken = setup.files.find(({ data, agentOwned }) => !data && !agentOwned);
  const used = name === member.session.runtime ? serviceOf(member) : undefined;
  try {
    if (broken) throw new CannotSeal(`${broken.path} could not be read`);
    const destination = sealing.destination(setup, used, model);
    const fromLog = [used?.model, used?.provider].filter(
      (word) => word === destination.model || word === destination.provider,
    );
    if (!fromLog.every((word) => word === undefined || PLAIN_NAME.test(word)))
      throw new CannotSeal("the log's name for its model is not a plain one");
    const inProject = loadSetup(install, env, workspaceOf(member) ?? env.home);
    if (!named) requireSameParty(agent, destination, sealing.destination(inProject, used, model));
    return { id: model ? `${name} ${model}` : name, title, program, sealing, setup, destination };
  } catch (error) {
    throw error instanceof CannotSeal ? refusalOf(agent, error) : error;
  }
}
