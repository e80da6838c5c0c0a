import { sh, testDetector, times, turn } from "../../../test/support/detector.js";
import { cacheMiss } from "./index.js";

const request = (input, cached, more) => sh(`ls ${input}`, "a", 0, { usage: { input, cached }, ...more });
const warm = (count) => times(count, () => request(500, 90_000));
const miss = request(76_000, 15_000);

testDetector(cacheMiss, {
  healthy: {
    "after a pause": turn("Go", warm(1), request(91_000, 0, { pause: 400 })),
    "after a change of model": turn("Go", warm(1), request(91_000, 0, { model: "other" })),
    "a rewound prompt": turn("Go", warm(1), request(45_000, 15_000)),
    "a trifle of the session's cost": turn("Go", warm(200), miss),
  },
  broken: {
    "most of a short session": [turn("Go", warm(1), miss), { severity: "medium" }],
    "a small share": [turn("Go", warm(40), miss), { severity: "low", misses: 1 }],
    "a large share, and many tokens": [
      turn(
        "Go",
        times(3, () => [warm(20), miss]),
      ),
      { severity: "medium", misses: 3 },
    ],
  },
});
