import { createHash } from "node:crypto";
import { readText } from "../../io/files.js";
import { packageFile } from "../../io/package-files.js";
import { safeData } from "../../privacy/gate.js";
import type { Report } from "./data.js";

const allow = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/**
 * The whole page. Nothing from a log is in its markup: the data is JSON without any "<", which the page's script puts
 * into text nodes. The policy admits that one script and style, no request, and no string that is parsed as markup.
 */
export function htmlOf(report: Report): string {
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
  return `<!doctype html>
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
<script type="application/json" id="data">${JSON.stringify(safeData(report)).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
