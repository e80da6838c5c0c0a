import { createHash } from "node:crypto";
import { Zip, ZipDeflate } from "fflate";
import type { Write } from "../../io/write.js";

export interface ArchiveEntry {
  name: string;
  bytes: number;
  sha256: string;
}

/** A zip file that is written as its entries are made, so that none is held whole. */
export class Archive {
  readonly entries: ArchiveEntry[] = [];
  readonly #zip: Zip;

  constructor(write: Write) {
    this.#zip = new Zip((error, chunk) => {
      if (error) throw error;
      write(chunk);
    });
  }

  add<Result>(name: string, produce: (write: Write) => Result): Result {
    const file = new ZipDeflate(name);
    const hash = createHash("sha256");
    let bytes = 0;
    this.#zip.add(file);
    const result = produce((data) => {
      const chunk = Buffer.from(data);
      hash.update(chunk);
      bytes += chunk.length;
      file.push(chunk);
    });
    file.push(new Uint8Array(), true);
    this.entries.push({ name, bytes, sha256: hash.digest("hex") });
    return result;
  }

  end(): void {
    this.#zip.end();
  }
}
