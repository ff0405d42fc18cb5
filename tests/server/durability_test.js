// Nothing that was acknowledged is lost: kills, failed writes, backups, exports and foreign databases.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { run, start } from "./process.js";
import { Registry, bearer, behindProxy, binary, serve } from "./registry.js";
import { board, randomReport, report, seeded } from "./reports.js";
import { bulkyReport } from "./storage.js";

const lines = (text) => text.split("\n").filter(Boolean);

// Clients that post until they are stopped. What was sent, and what was acknowledged, go in the two sets.
function flood(registry, random, { sent, acknowledged }) {
  let stopped = false;
  const clients = Array.from({ length: 6 }, async () => {
    while (!stopped) {
      const text = JSON.stringify(randomReport(random));
      sent.add(text);
      const reply = await registry
        .post(text, random.below(8))
        .catch((error) => assert.match(error.code, /^ECONN|^EPIPE/));
      if (!reply) return;
      assert.equal(reply.status, 201, reply.text);
      acknowledged.add(text);
    }
  });
  return () => {
    stopped = true;
    return Promise.all(clients);
  };
}

function assertKept(stored, { sent, acknowledged }) {
  const kept = new Set(stored);
  assert.deepEqual(
    [...acknowledged].filter((text) => !kept.has(text)),
    [],
    "lost",
  );
  assert.deepEqual(
    stored.filter((text) => !sent.has(text)),
    [],
    "damaged",
  );
}

test("after 50 SIGKILLs every acknowledged report is whole, and the catalog equals its rebuild", async (t) => {
  const registry = new Registry(t);
  const [random, moments] = [seeded(7), seeded(8)];
  const reports = { sent: new Set(), acknowledged: new Set() };
  for (let round = 0; round < 50; ++round) {
    const stop = flood(await registry.start(), random, reports);
    for (const goal = reports.acknowledged.size + moments.below(20); reports.acknowledged.size < goal;) await sleep(1);
    await sleep(moments.below(20));
    await registry.server.stop("SIGKILL");
    await stop();
  }
  await registry.start();
  assertKept(lines(await registry.api("export")), reports);
  await registry.assertEqualsRebuild();
  t.diagnostic(`${reports.acknowledged.size} acknowledged of ${reports.sent.size} sent`);
});

test("a limit on file size gives 507, reads go on, and writes resume when there is room", async (t) => {
  const registry = await serve(t, behindProxy, ["prlimit", "--fsize=400000:"]);
  let stored = 0;
  let reply;
  while ((reply = await registry.post(bulkyReport())).status === 201) ++stored;
  assert.deepEqual([reply.status, reply.headers["retry-after"]], [507, "60"]);
  assert.match(reply.json.detail, /disk is full/);
  assert.ok(stored > 0);
  assert.equal((await registry.onlyDevice()).reports, stored);

  await run(["prlimit", `--pid=${registry.server.pid}`, "--fsize=unlimited:"]);
  await registry.submit(bulkyReport());
  assert.equal((await registry.onlyDevice()).reports, stored + 1);
  await registry.assertEqualsRebuild();
});

test("while an import holds the database, reads go on and a submitter is told to come back", async (t) => {
  const registry = await serve(t);
  const importer = start(t, [binary, "import", "--db", registry.db]);
  // More than a pipe holds, so it has begun once this is written.
  await new Promise((written) => importer.stdin.write(`${JSON.stringify(report()).padEnd(2 ** 20)}\n`, written));
  assert.deepEqual(await registry.names(), []);
  const { status, headers } = await registry.post(report());
  assert.deepEqual([status, headers["retry-after"]], [503, "10"]);
  importer.stdin.end();
  await once(importer, "close");
  await registry.submit(report());
  assert.equal((await registry.onlyDevice()).reports, 2);
});

describe("backup", () => {
  test("it works while reports arrive, and the copy can be served", async (t) => {
    const registry = await serve(t);
    const reports = { sent: new Set(), acknowledged: new Set() };
    const stop = flood(registry, seeded(9), reports);
    while (reports.acknowledged.size < 50) await sleep(5);
    const acknowledged = new Set(reports.acknowledged);
    const copy = new Registry(t);
    await registry.command("backup", copy.db);
    await registry.command("rebuild");
    await stop();
    await registry.assertEqualsRebuild();

    await copy.start();
    assertKept(lines(await copy.api("export")), { ...reports, acknowledged });
    await copy.assertEqualsRebuild();
  });

  test("one that cannot be finished fails and leaves no file, and none is overwritten", async (t) => {
    const registry = await serve(t);
    for (let i = 0; i < 20; ++i) await registry.submit(bulkyReport());
    const cramped = await run([
      "prlimit",
      "--fsize=100000",
      binary,
      "backup",
      "--db",
      registry.db,
      registry.file("copy"),
    ]);
    assert.equal(cramped.code, 1);
    assert.match(cramped.err, /cannot write .*copy.*limit on file size/);
    assert.deepEqual(
      readdirSync(registry.folder).filter((name) => name.startsWith("copy")),
      [],
    );
    for (const command of ["backup", "export"])
      assert.match((await registry.attempt(command, registry.db)).err, /exists already/);
  });
});

test("export and import", async (t) => {
  const origin = await serve(t);
  const token = await origin.command("token", "create", "secret-lab");
  const random = seeded(10);
  for (let i = 0; i < 30; ++i)
    await origin.submit(JSON.stringify(randomReport(random), null, 1), i % 3 ? i % 5 : bearer(token));
  const own = await origin.submit(report({ host: board("Own") }), 20);
  const [hidden, blocked] = [await origin.submit(report(), 21), await origin.submit(report(), 22)];
  await origin.command("hide", hidden.id);
  await origin.command("block", blocked.id);
  const whole = await origin.command("export");
  const importInto = (registry, text) => {
    writeFileSync(registry.file("export"), text);
    return registry.attempt("import", "export");
  };

  async function assertSameRegistry(moved) {
    await moved.start();
    assert.deepEqual(await moved.catalog(), await origin.catalog());
    assert.equal(await moved.command("export"), whole);

    await moved.submit(report(), bearer(token));
    assert.equal((await moved.post(report(), 22)).status, 403);
    await moved.submit(report({ host: board("Own") }), 20);
    assert.equal((await moved.onlyDevice({ q: "own" })).submitters, 1);
    assert.equal((await moved.withdraw(own)).status, 204);
  }

  await t.test("an export moves a registry whole: its catalog, tokens, submitters and bans", async (t) => {
    const moved = new Registry(t);
    assert.match((await importInto(moved, `\ufeff${whole.replaceAll("\n", "\r\n")}\r\n`)).err, /Imported 33 reports/);
    assert.match((await importInto(moved, whole)).err, /Imported 0 reports; 33 here already/);
    await assertSameRegistry(moved);
  });

  await t.test("so does a backup, which only its owner may read", async (t) => {
    const copy = new Registry(t);
    await origin.command("backup", copy.db);
    assert.deepEqual([readdirSync(copy.folder), statSync(copy.db).mode & 0o077], [["registry.db"], 0]);
    await copy.command("hide", hidden.id);
    await assertSameRegistry(copy);
  });

  await t.test("the public export has the visible reports and nothing else", async (t) => {
    const text = await origin.api("export");
    assert.equal(await origin.command("export", "--public"), text.trim());
    assert.equal(lines(text).length, 31);
    for (const line of lines(text))
      assert.deepEqual(JSON.parse(line), await origin.api(`reports/${JSON.parse(line).id}`));
    assert.doesNotMatch(text, new RegExp(`secret-lab|address:|[0-9a-f]{64}|${hidden.id}|${blocked.id}`));

    const mirror = await serve(t);
    await importInto(mirror, text);
    assert.equal((await mirror.api("devices")).total, (await origin.api("devices")).total);
  });

  await t.test("a damaged export names its fault, and nothing of it is kept", async (t) => {
    const registry = await serve(t);
    const all = lines(whole);
    for (const [text, cause] of [
      [whole.slice(0, -200), /line 34: not valid JSON at column .*cut off/],
      [all.slice(0, -1).join("\n"), /cut off/],
      [all.filter((_, i) => i !== 5).join("\n"), /missing/],
      [whole.replace('"gpucensus_export":1', '"gpucensus_export":2'), /newer release/],
      [`${all[0]}\n${"[".repeat(100000)}`, /line 2: nested/],
      [whole.replace('"submitter"', '"sender"'), /line 2: a field is missing.*'submitter'/],
      [whole.replace('"received"', '"received":1,"received"'), /line 2: received: is given twice/],
      [Buffer.from(`\ufeff${whole}`, "utf16le"), /line 1: saved as UTF-16/],
      [" ".repeat(2 ** 26), /line 1: too long/],
      [`${JSON.stringify(report())}\n{"format":1}`, /line 2: id: is required/],
    ]) {
      const { code, err } = await importInto(registry, text);
      assert.equal(code, 1);
      assert.match(err, cause);
    }
    assert.deepEqual([await registry.api("export"), await registry.command("token", "list")], ["", ""]);
  });
});

describe("a database that is not ours to change", () => {
  const commands = [
    ["serve", "--listen", "127.0.0.1:0"],
    ["rebuild"],
    ["token", "create", "x"],
    ["import"],
    ["export"],
    ["hide"],
    ["backup", "copy"],
  ];
  // The offsets of user_version and application_id in SQLite's header.
  for (const [what, offset, cause] of [
    ["from a newer release", 60, /newer release.*Upgrade/],
    ["of another program", 68, /not a gpucensus database/],
    ["that is none", 0, /not a database/],
  ]) {
    test(`one ${what} is refused untouched`, async (t) => {
      const registry = new Registry(t);
      await registry.command("token", "create", "lab");
      const bytes = readFileSync(registry.db);
      bytes.writeUInt32BE(999, offset);
      writeFileSync(registry.db, bytes);
      for (const command of commands) {
        const { code, err } = await registry.attempt(...command);
        assert.equal(code, 1, command[0]);
        assert.match(err, cause);
      }
      assert.ok(readFileSync(registry.db).equals(bytes));
    });
  }

  test("a mistyped path is not taken for an empty registry", async (t) => {
    const registry = new Registry(t);
    for (const command of [["export"], ["rebuild"], ["backup", "copy"]])
      assert.match((await registry.attempt(...command)).err, /no database at/);
    assert.deepEqual(readdirSync(registry.folder), []);
  });
});
