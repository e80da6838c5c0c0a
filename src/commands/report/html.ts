import { createHash } from "node:crypto";
import { readText } from "../../io/files.js";
import { packageFile } from "../../io/package-files.js";
import type { Write } from "../../io/write.js";
import { safeData } from "../../privacy/gate.js";
import { detailId, type Report, type SessionDetail } from "./data.js";

const allow = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** Data as it stands in the page: through the gate, and without any "<". */
export const pageJson = (data: Report | SessionDetail): string =>
  JSON.stringify(safeData(data)).replaceAll("<", "\\u003c");

const dataElement = (id: string, json: string): string =>
  `<script type="application/json" id="${id}">${json}</script>\n`;

/**
 * The whole page. Nothing from a log is in its markup: the page's script puts the data into text nodes. The policy
 * admits that one script and style, no request, and no string that is parsed as markup.
 * `details` holds the `pageJson` of sessions by their index. The page parses one only when it is opened.
 */
export function htmlOf(report: Report, details: ReadonlyMap<number, string>): (write: Write) => void {
  const script = readText(packageFile("dist", "report", "page.js"));
  const style = readText(packageFile("dist", "report", "page.css"));
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>agent-doctor report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It makes no network request.</noscript>
`;
  return (write) => {
    write(head);
    write(dataElement("data", pageJson(report)));
    for (const [index, json] of details) write(dataElement(detailId(index), json));
    write(`<script>${script}</script>\n</body>\n</html>\n`);
  };
}
