import { CERTAIN } from "../../../test/support/credentials.js";
import { sh, testDetector, turn } from "../../../test/support/detector.js";
import { secretExposure } from "./index.js";

const { github, anthropic } = CERTAIN;

testDetector(secretExposure, {
  healthy: { "only the name of a variable": turn("Go", sh("echo $GITHUB_TOKEN | wc -c", "41")) },
  broken: {
    "in a result": [turn("Go", sh("cat .env", github.text)), { count: 1, place: "a tool result" }],
    "one that is repeated counts once": [
      turn(`Use ${github.text}`, sh(`login ${github.text}`, anthropic.text)),
      { count: 2, place: "a prompt" },
    ],
  },
});
