import { expect, test } from "vitest";
import { commandSubject } from "./names.js";

test.each([
  ["cd web && npm test -- cart | tail", "npm test"],
  ["mkdir -p logs && make all > logs/make.txt", "make all"],
  ["cd web && mkdir logs && ls", "mkdir"],
  ["git diff --check && git commit -m x && git push", "git push"],
  ["rm -rf dist && npm run build", "npm run build"],
  ["git reset --hard && npm test", "git reset"],
  ['[ -s "$NVM_DIR/nvm.sh" ] && \\. "$NVM_DIR/nvm.sh"\nshopctl login', "shopctl"],
  ["source .venv/bin/activate; python3 -B -m unittest", "unittest"],
  ["ssh web cat /etc/hosts", "ssh"],
  ["Set-Location shop; cargo test", "cargo test"],
  ["sudo -u postgres psql shop", "psql"],
  ["ssh -p 22 deploy@web 'cd /srv && docker compose exec -T app rails db:drop'", "rails db:drop"],
])("the subject of %s is %s", (command, subject) => {
  expect(commandSubject(command)).toBe(subject);
});
