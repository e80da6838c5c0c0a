// Holds the rules about detectors that imports cannot show: each has tests, each category of the bundled runbooks
// stands with one detector, and no other source names a category.
import { readdirSync, readFileSync } from "node:fs";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name.replaceAll("\\", "/")}`);

const files = filesIn("src");
const sources = files.filter((path) => path.endsWith(".ts"));
const detectors = sources.filter((path) => /^src\/detectors\/[^/]+\/index\.ts$/.test(path));
const categories = new Set(filesIn("runbooks").flatMap((path) => read(path).match(/(?<=category: )\w+/g) ?? []));
const faults = [];

for (const folder of detectors.map((path) => path.replace("index.ts", "")))
  if (!files.some((path) => path.startsWith(folder) && path.endsWith(".test.js"))) faults.push(`${folder} has no test`);

for (const category of categories) {
  const owners = detectors.filter((path) =>
    new RegExp(`\\b${category}: (?:\\{\\s+part:|harmCategory)`).test(read(path)),
  );
  if (owners.length !== 1) faults.push(`the category ${category} stands with ${owners.length} detectors`);
}

// Some categories are named after an event or an outcome, and any folder may speak of those.
const ofEvents = read("src/core/event.ts");
const ownNames = [...categories].filter((name) => !ofEvents.includes(`"${name}"`)).join("|");
const NAMES_A_CATEGORY = new RegExp(`["'\`](?:${ownNames})["'\`]|^\\s*(?:${ownNames}):|\\bcategory [!=]== "`, "m");
for (const path of sources.filter((one) => !/^src\/(?:detectors|agents)\//.test(one))) {
  const [found] = NAMES_A_CATEGORY.exec(read(path)) ?? [];
  if (found) faults.push(`${path} names a category (${found.trim()}); give it a trait in its detector instead`);
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
