// What the first release's binaries wrote must open in every later one. Never make these files again.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { schemaFault } from "../schema/report_schema.js";
import { Registry, bearer } from "./registry.js";
import { report } from "./reports.js";

const fixture = (name) => readFileSync(new URL(`fixtures/format-1/${name}`, import.meta.url));
const [cuda, pocl] = ["cuda.json", "pocl.json"].map((name) => JSON.parse(fixture(name)));
const secrets = JSON.parse(fixture("secrets.json"));

async function assertWhole(registry) {
  await registry.start();
  for (const sent of [cuda, pocl]) {
    assert.equal(schemaFault(sent), "");
    assert.deepEqual(await registry.api(`reports/${sent.id}`), sent);
    assert.equal((await registry.post(sent)).status, 200);
    const entry = await registry.onlyDevice({ api: sent.devices[0].api });
    assert.deepEqual([entry.support, entry.properties], ["verified", sent.devices[0].properties]);
  }
  assert.equal((await registry.get(`/api/v1/reports/${secrets.hidden_report}`)).status, 404);
  assert.equal((await registry.post(report(), { "x-forwarded-for": secrets.blocked_address })).status, 403);
  assert.equal((await registry.api("allowlist", { trusted: true })).pass.length, 1);
  await registry.submit(report(), bearer(secrets.submit_token));
  assert.equal((await registry.withdraw({ id: pocl.id, delete_token: secrets.pocl_delete_token })).status, 204);
  await registry.assertEqualsRebuild();
}

test("a database of format 1 is served, with its tokens and bans", async (t) => {
  const registry = new Registry(t);
  writeFileSync(registry.db, fixture("registry.db"));
  await assertWhole(registry);
});

test("its catalog is derived again when another release made it", async (t) => {
  const registry = new Registry(t);
  const bytes = fixture("registry.db");
  bytes.write("0.0.0", bytes.indexOf("0.1.0-"));
  writeFileSync(registry.db, bytes);
  await assertWhole(registry);
  assert.match(registry.server.log, /derived again/);
});

test("an export of format 1 is imported", async (t) => {
  const registry = new Registry(t);
  writeFileSync(registry.file("export"), fixture("export.ndjson"));
  await registry.command("import", "export");
  await assertWhole(registry);
});
