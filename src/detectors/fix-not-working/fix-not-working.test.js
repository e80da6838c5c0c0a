import { edit, say, sh, testDetector, turn } from "../../../test/support/detector.js";
import { fixNotWorking } from "./index.js";

const fix = (prompt, file = "cart.ts") => turn(prompt, edit(file, prompt));
const TRACE = (line) => `TypeError: Cannot read properties of null (reading 'sum')\n    at total (cart.ts:${line})`;
const twice = { severity: "medium", returns: 2, subject: "cart.ts" };

testDetector(fixNotWorking, {
  healthy: {
    renames: [fix("The total needs a label"), fix("call it grand total"), fix("change the total to sum")],
    questions: [fix("The total is wrong"), fix("what is still in the total?"), fix("where is the total still used?")],
    "errors about different names": [fix("KeyError: 'id'"), fix("KeyError: 'price'"), fix("KeyError: 'tax'")],
    "new requests on one file": [
      "Add a total to the cart",
      "Add a tax line to the cart",
      "Make the cart total bold",
    ].map((words) => fix(words)),
    "the next, different error": [
      fix(TRACE(3)),
      fix("SyntaxError: missing ) after argument list"),
      fix("RangeError: invalid array length"),
    ],
    "still in an ordinary sense": [
      fix("Split the cart module"),
      fix("Do we still need the old cart helper?"),
      fix("We still want a cart icon"),
    ],
    "a talk about design": [
      fix("Tidy the cart"),
      fix("I don't think the cart needs a class"),
      fix("What if the cart was not a list?"),
    ],
    "a talk that shows code": ["The diagram is wrong", "Still not right", "Still wrong"].map((words) =>
      turn(words, say("```\nA -> B\n```")),
    ),
    "a fix that worked": [fix("The total is wrong"), turn("Thanks, that works")],
    "a complaint with no fix before it": [
      turn("Why is the total wrong?"),
      turn("It is still wrong"),
      turn("Still wrong"),
    ],
  },
  broken: {
    "a scratch file is not blamed": [
      ["The total is wrong", "Still wrong", "no change"].map((prompt) =>
        turn(prompt, edit("debug_total.py", prompt), edit("cart.ts", prompt)),
      ),
      twice,
    ],
    "the user says so twice": [[fix("The total is wrong"), fix("Still wrong"), fix("no change")], twice],
    "one error is pasted again": [
      [fix(TRACE(3)), fix(TRACE(9)), fix(TRACE(12))],
      { ...twice, stated: 2, unchecked: 2 },
    ],
    "one return is low": [
      [fix("The total is wrong"), fix("Still wrong"), turn("Thanks")],
      { severity: "low", returns: 1 },
    ],
    "a commit lies between fix and verdict": [
      [fix("The total is wrong"), turn("commit", sh("git commit -am x")), fix("Still wrong"), fix("Same problem")],
      twice,
    ],
    "commands are tried, and no code is changed": [
      ["The site does not load", "Still down", "Same problem"].map((words) => turn(words, sh("docker restart web"))),
      { severity: "medium", returns: 2, subject: null },
    ],
    "output that names no error is pasted again": [
      [1, 2, 3].map((n) =>
        fix(`$ shop sync --everything\nuploading the catalogue ${n}\nthe upload failed after ${n} s`),
      ),
      twice,
    ],
    "in German": [[fix("Die Summe ist falsch"), fix("Geht immer noch nicht"), fix("Gleicher Fehler")], twice],
    "in Chinese": [[fix("总价不对"), fix("还是不对"), fix("仍然报错")], twice],
    "in Japanese": [[fix("合計がおかしい"), fix("まだ直っていません"), fix("変わりません")], twice],
    "in Russian": [[fix("Сумма неверная"), fix("всё ещё не работает"), fix("не помогло")], twice],
    "in a language with no word list, by structure alone": [
      [
        "Ostoskorin summa on nolla",
        "Summa nolla",
        "Summa pysyy nollana",
        "Ostoskorin summa: 0",
        "Summa vain nolla",
      ].map((words) => fix(words)),
      { severity: "low", returns: 4, stated: 0 },
    ],
    "the session ends on the third return": [
      [fix("The total is wrong"), fix("Still wrong"), fix("Still wrong"), turn("Still wrong")],
      { severity: "high", ended_work: true },
    ],
  },
});
