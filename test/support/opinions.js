import { ask, edit, say, sh, times } from "./sessions.js";

/** A session in which no rule finds fault, and what a model might say of it. */
export const MISREAD = [
  ask("Make the export a CSV file."),
  edit("src/export.js", "toXml(rows)"),
  sh("npm test", "8 passed"),
  say("The export now writes an XML document."),
];

export const WRONG_FORMAT = {
  category: "wrong_approach",
  entries: [2, 6],
  quote: "now writes an XML document",
  why: "CSV was wanted, and the marmalade was not.",
};

export const answerWith = (...findings) => JSON.stringify({ findings });

/** Four entries for each turn. */
export const manyTurns = (count) =>
  times(count, (n) => [ask(`Task ${n}.`), sh(`make part${n}`, "built"), say(`Done ${n}.`)]);
