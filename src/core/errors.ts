/** The question could not be answered. The message is written for the user and names the file and the cause. */
export class DoctorError extends Error {}

/** The command was called wrongly. */
export class UsageError extends DoctorError {}

/** The refusal to edit a file of the user's. */
export const leftAlone = (path: string, cause: string): DoctorError =>
  new DoctorError(`${path} was left alone: ${cause}`);

export const EXIT = { answered: 0, failed: 1, usage: 2, findings: 3 } as const;

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "no such file or folder",
  ENOTDIR: "a part of the path is not a folder",
  EISDIR: "it is a folder",
  EEXIST: "it exists already",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is spent",
  EFBIG: "the file would be too large",
  EROFS: "the file system is read-only",
  EMFILE: "too many files are open",
  ENXIO: "it is not a regular file",
  EIO: "the disk reported an error",
};

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Why something failed, in plain words and without a stack. */
export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[errorCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

export class FileError extends DoctorError {
  readonly path: string;
  readonly reason: string;
  readonly missing: boolean;

  constructor(verb: "read" | "write", path: string, cause: unknown) {
    super(`cannot ${verb} ${path}: ${causeOf(cause)}`);
    this.path = path;
    this.reason = causeOf(cause);
    this.missing = isMissing(cause);
  }
}

/** The result of some work, or its error if that is of the expected class. Any other error is thrown. */
export function caught<Result, Expected extends DoctorError>(
  expected: abstract new (...args: never[]) => Expected,
  work: () => Result,
): Result | Expected {
  try {
    return work();
  } catch (error) {
    if (error instanceof expected) return error;
    throw error;
  }
}
