import { DoctorError } from "./errors.js";
import type { Setup } from "./install.js";
import type { Service } from "./ledger.js";

/**
 * How an agent's program is run sealed: with the user's login, but with no tools, MCP servers or hooks, and without a
 * trace in its history. A log may hold hostile instructions, and a sealed reader can do nothing but answer.
 */

/** The reason why a program cannot be run sealed. It follows "because". */
export class CannotSeal extends DoctorError {}

/** Who gets the text. */
export interface Destination extends Service {
  /** In words for the user: a provider, or the address of a gateway. */
  name: string;
  /** The log shows that another party served the session. */
  isNewParty?: boolean;
}

export interface Preparation {
  /** The user's and the machine's settings. */
  setup: Setup;
  destination: Destination;
  /** A private folder for the run's own files, which is removed afterwards. The run starts in an empty one. */
  scratch: string;
  /** A short system prompt, in place of the agent's own. */
  role: string;
  /** Writes a file into `scratch`, and gives its path. */
  write(name: string, text: string): string;
  /** What the program prints for arguments that call no model. It throws if the program fails. */
  query(args: readonly string[]): Promise<string>;
}

interface SealedRun {
  args: string[];
  /** Changes to the user's variables. */
  vars?: Record<string, string | undefined>;
}

export interface Sealing {
  /** `used` served the session, if that is this agent's. `model` is the user's choice for this run. */
  destination(setup: Setup, used: Service | undefined, model: string | undefined): Destination;
  /** The run reads its text from standard input. */
  prepare(preparation: Preparation): Promise<SealedRun>;
  /** The model's words in what the run printed, or the program's own message of failure. */
  read(stdout: string): { answer?: string; failure?: string };
}
