import { basename } from "node:path";
import type { Detector } from "../../core/detector.js";
import { incidentKind } from "../../core/incident.js";
import { WHOLE_SESSION } from "../../core/place.js";
import { digest } from "../../util/digest.js";

const LOG = incidentKind("log", {
  corrupt_lines: [1, "lines that could not be read, a torn last line aside"],
  subject: ["session.jsonl", "the name of the file with the first"],
  line: [12, "its line number"],
  offset: [4096, "its byte offset"],
  cause: ["not valid JSON", "what is wrong with it"],
});

/** Lines that the reader could not make sense of. */
export const corruptLog: Detector = {
  name: "corrupt-log",
  incidents: [LOG],
  categories: { corrupt_log: { part: "sessions" } },
  derive(_, { session, facts: { coverage } }) {
    const [first] = coverage.corrupt_lines;
    if (!first) return [];
    const { path, line, offset, cause } = first;
    const fields = { corrupt_lines: coverage.corrupt_count, subject: basename(path), line, offset, cause };
    // Only the first lines are listed, so beyond them the count tells of new damage.
    const places = [...coverage.corrupt_lines.map((one) => one.offset), `${coverage.corrupt_count} in all`];
    return [
      LOG.create(
        fields,
        { ...WHOLE_SESSION, offset },
        { identity: session.id, cases: places.map((place) => digest(String(place))) },
      ),
    ];
  },
};
