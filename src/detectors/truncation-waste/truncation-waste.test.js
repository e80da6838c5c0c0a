import { edit, read, sh, testDetector, turn } from "../../../test/support/detector.js";
import { truncationWaste } from "./index.js";

const cut = sh("make report", "text", 0, { truncated: true });

testDetector(truncationWaste, {
  healthy: {
    "it is run again, filtered": turn("Look", cut, sh("make report | tail")),
    "a file is read": turn("Look", cut, read("report.txt")),
    "a search follows": turn("Look", cut, sh("rg total out")),
  },
  broken: { "other work follows": [turn("Look", cut, edit("a.ts", "x")), { severity: "low", subject: "make report" }] },
});
