// A withdrawn report is erased from the database's files, whoever else is reading them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { start } from "./process.js";
import { Registry, binary, serve } from "./registry.js";
import { board, report, seeded } from "./reports.js";
import { bulkyReport, holdSnapshot } from "./storage.js";

const hex = (bytes) => randomBytes(bytes).toString("hex");

// Gives a receipt with `traces`: the id, the model's name and pieces of the body as it is stored.
async function submitSecret(registry, noiseBytes = 8000) {
  const model = `prototype${hex(6)}`;
  const receipt = await registry.submit(report({ host: board(model), properties: { NOISE: hex(noiseBytes) } }));
  const query = `SELECT hex(zstd) FROM bodies JOIN reports USING (seq) WHERE id = '${receipt.id}'`;
  const body = Buffer.from(execFileSync("sqlite3", ["-readonly", registry.db, query], { encoding: "utf8" }), "hex");
  const pieces = [0.3, 0.6, 0.8].map((at) => body.subarray(at * body.length).subarray(0, 24));
  return { ...receipt, traces: [receipt.id, model, ...pieces] };
}

function tracesOnDisk(registry, { traces }) {
  const bytes = registry.bytes();
  return traces.filter((trace) => bytes.includes(trace));
}

async function waitUntilWithdrawn(registry, { id }) {
  while ((await registry.get(`/api/v1/reports/${id}`)).status !== 404);
}

test("once DELETE has answered, nothing of the report is in the files, while others read and write", async (t) => {
  const registry = await serve(t);
  const random = seeded(3);
  const secrets = [];
  for (let i = 0; i < 10; ++i) secrets.push(await submitSecret(registry, 50 + random.below(6000)));
  assert.ok(tracesOnDisk(registry, secrets[0]).length >= 4, "the search must find a report that is there");

  let finished = false;
  const repeat = async (action) => {
    while (!finished) await action();
  };
  const others = Promise.all([
    repeat(() => registry.api("devices")),
    repeat(() => registry.api("export")),
    repeat(() => registry.submit(report())),
  ]);
  const left = [];
  while (secrets.length > 0) {
    const [secret] = secrets.splice(random.below(secrets.length), 1);
    assert.equal((await registry.withdraw(secret)).status, 204);
    left.push(...tracesOnDisk(registry, secret));
  }
  finished = true;
  await others;
  assert.deepEqual(left, []);
});

test("DELETE waits for another program's transaction, and other requests do not", async (t) => {
  const registry = await serve(t);
  const secret = await submitSecret(registry);
  const release = await holdSnapshot(t, registry);
  let answered = false;
  const withdrawal = registry.withdraw(secret).finally(() => (answered = true));
  await waitUntilWithdrawn(registry, secret);
  for (let i = 0; i < 10; ++i) await registry.submit(report());
  assert.deepEqual([(await registry.onlyDevice()).reports, answered], [10, false]);
  release();
  assert.equal((await withdrawal).status, 204);
  assert.deepEqual(tracesOnDisk(registry, secret), []);
});

test("an erasure that a crash interrupted is finished at the next start", async (t) => {
  const registry = await serve(t);
  const secret = await submitSecret(registry);
  const release = await holdSnapshot(t, registry);
  const withdrawal = assert.rejects(registry.withdraw(secret));
  await waitUntilWithdrawn(registry, secret);
  await registry.server.stop("SIGKILL");
  await withdrawal;
  release();
  assert.notDeepEqual(tracesOnDisk(registry, secret), []);
  await registry.start();
  while (tracesOnDisk(registry, secret).length > 0) await registry.get("/healthz");
});

for (const options of [[], ["--public"]]) {
  test(`a stalled ${["export", ...options].join(" ")} holds up no erasure, and stays consistent`, async (t) => {
    const registry = await serve(t);
    const kept = [];
    for (let i = 0; i < 100; ++i) kept.push((await registry.submit(bulkyReport())).id);
    const secret = await submitSecret(registry);
    const exporter = start(t, [binary, "export", ...options, "--db", registry.db]);
    const closed = once(exporter, "close");
    await once(exporter.stdout, "readable"); // it has begun, and has far more to write than the pipe holds

    await registry.submit(report());
    await registry.command("hide", kept.at(-1));
    assert.equal((await registry.withdraw(secret)).status, 204);
    assert.deepEqual([statSync(`${registry.db}-wal`).size, tracesOnDisk(registry, secret)], [0, []]);

    const copy = new Registry(t);
    writeFileSync(copy.file("export"), await text(exporter.stdout));
    assert.deepEqual(await closed, [0, null]);
    assert.ok(!readFileSync(copy.file("export")).includes(secret.id));
    await copy.command("import", "export");
    const imported = (await copy.command("export", "--public")).split("\n").map((line) => JSON.parse(line).id);
    assert.deepEqual(imported, kept);
  });
}
