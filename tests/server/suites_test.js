// Users' suites in a registry: publishing, verdicts, rankings, regressions, hiding and exports.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Registry, bearer, serve } from "./registry.js";
import { board, core, report } from "./reports.js";

const [first, second] = ["1", "2"].map((digit) => digit.repeat(64));
const listing = (digest = first) => ({
  suite: "camera",
  tests: [
    { name: "nv21", digest },
    { name: "builds", digest: first, timed: false },
  ],
});
const publish = (registry, body, headers) =>
  registry.send("POST", "/api/v1/suites", { body: JSON.stringify(body), headers });

// `nv21` is a time or a status.
const ran = (nv21, { digest = first, builtIn = core, ...fields } = {}) =>
  report({
    results: {
      ...builtIn,
      "camera/nv21": typeof nv21 === "number" ? { value: nv21, unit: "ms", digest } : { status: nv21, digest },
      "camera/builds": { digest: first, metrics: { build_ms: 300 } },
    },
    ...fields,
  });

async function withSuite(t) {
  const registry = await serve(t);
  const token = bearer(await registry.command("token", "create", "lab"));
  assert.equal((await publish(registry, listing(), token)).status, 201);
  const verdicts = async (require) => (await registry.api("devices", { require })).items.map((item) => item.verdict);
  return { registry, token, verdicts };
}

test("publishing takes a token unless only this machine can reach the registry, and a name has one owner", async (t) => {
  const { registry, token } = await withSuite(t);
  const other = bearer(await registry.command("token", "create", "other"));
  const statuses = [];
  for (const headers of [{}, other, token]) statuses.push((await publish(registry, listing(second), headers)).status);
  assert.deepEqual(statuses, [401, 403, 200]);

  const local = await serve(t, []);
  assert.equal((await publish(local, listing(), { "x-forwarded-for": "192.0.2.1" })).status, 401);
  assert.equal((await publish(local, listing())).status, 201);
  for (const [body, cause] of [
    [{ ...listing(), suite: "a/b" }, /suite must be/],
    [{ ...listing(), source: "kernel" }, /unknown key 'source'/],
    [listing("xyz"), /tests\[0\]\.digest/],
    [{ suite: "a", tests: Array(2).fill({ name: "b", digest: first }) }, /earlier test/],
  ])
    assert.match((await publish(local, body)).json.detail, cause);
});

test("a report with a test that is not published is refused, with the command that publishes it", async (t) => {
  const { registry } = await withSuite(t);
  for (const body of [ran(1, { digest: second }), report({ results: { "secret/x": { digest: first } } })]) {
    const { status, json } = await registry.post(body);
    assert.equal(status, 400);
    assert.match(json.detail, /gpucensus suite publish/);
  }
  assert.equal(await registry.api("export"), "");
});

test("tests work in rules, rankings, allow-lists and the suite's page, and never change support", async (t) => {
  const { registry, verdicts } = await withSuite(t);
  await registry.submitEach(
    ran(3, { host: board("A") }),
    ran("wrong", { host: board("B") }),
    ran(2, { host: board("C"), builtIn: {} }),
    report({ host: board("D") }),
  );
  const { items } = await registry.api("devices");
  assert.deepEqual(items.map((item) => item.support), ["verified", "verified", "claimed", "verified"]);
  assert.deepEqual(await verdicts("camera/*=ok"), ["yes", "no", "yes", "unknown"]);
  assert.deepEqual(await verdicts("camera/*<=2"), ["no", "no", "yes", "unknown"]);
  assert.deepEqual(await verdicts("camera/builds.build_ms<=500"), ["yes", "yes", "yes", "unknown"]);
  for (const [require, cause] of [
    ["camera/nv12=ok", /camera\/nv21/],
    ["camra/*=ok", /did you mean 'camera'/],
    ["camera/builds<=1", /no figure/],
  ])
    assert.match((await registry.get("/api/v1/devices", { require })).json.detail, cause);

  const { pass, fail } = await registry.api("allowlist", { require: "camera/*=ok" });
  assert.deepEqual([pass, fail].map((rows) => rows.map((row) => row.model)), [["A", "C"], ["B"]]);
  assert.deepEqual((await registry.api("workloads/camera/nv21")).items.map((item) => item.result.value), [2, 3]);
  const { results } = await registry.api("compare", { id: [items[0].id, items[1].id] });
  assert.deepEqual(results.find((row) => row.name === "camera/nv21").values, [3, "wrong"]);

  const table = await registry.api("suites/camera", { limit: 2 });
  assert.deepEqual([table.total, table.tests[0].passed, table.tests[0].failed], [3, 2, 1]);
  assert.equal((await registry.api("suites/camera", { cursor: table.next })).items[0].id, items[2].id);
  assert.match((await registry.get("/suites/camera")).text, /libmali 1\.0[^]*nv21: wrong output/);
  for (const path of ["/workloads", "/workloads/camera/nv21", `/devices/${items[0].id}`, "/?sort=camera/nv21"])
    assert.match((await registry.get(path)).text, /camera/, path);
});

test("a rule means a test's latest version, and no regression spans two versions", async (t) => {
  const { registry, token, verdicts } = await withSuite(t);
  await registry.submitEach(ran(1), ran("crashed", { driver: "2.0" }));
  const regressions = async () => (await registry.api("regressions")).items.map((r) => [r.workload, r.after.driver]);
  assert.deepEqual(await regressions(), [["camera/nv21", "libmali 2.0"]]);
  await publish(registry, listing(second), token);
  assert.deepEqual(await verdicts("camera/nv21=ok"), ["unknown"]);
  await registry.submitEach(ran(50, { driver: "3.0", digest: second }), ran("wrong", { driver: "3.0" }));
  assert.deepEqual(await verdicts("camera/nv21=ok"), ["yes"]);
  assert.deepEqual(await regressions(), []);

  const both = ran(1, { driver: "3.0", digest: second });
  both.devices[0].results.push({ workload: "camera/nv21", revision: 1, status: "wrong", digest: first });
  await registry.submit(both);
  assert.deepEqual(await verdicts("camera/nv21=ok"), ["yes"]);
});

test("those who ran only a suite do not push out the votes on a device, nor the other way round", async (t) => {
  const { registry, verdicts } = await withSuite(t);
  await registry.submitEach(ran("wrong"), ...Array.from({ length: 30 }, () => report()));
  assert.deepEqual(await verdicts("camera/nv21=ok"), ["no"]);
  await registry.submitEach(...Array.from({ length: 30 }, () => ran(1, { builtIn: {} })));
  assert.deepEqual([(await registry.onlyDevice()).support, await verdicts("camera/nv21=ok")], ["verified", ["yes"]]);
});

test("a suite is in backups and exports, and hiding it hides every report that names it", async (t) => {
  const { registry, token } = await withSuite(t);
  await registry.submitEach(ran(1), report({ host: board("Other") }));
  await publish(registry, listing(second), token);
  await registry.submitEach(ran(2, { digest: second }));
  const table = await registry.api("suites/camera");
  await registry.command("hide", "suite:camera");
  await registry.submitEach(ran(2, { digest: second }));
  // A report that arrives while the suite is hidden counts once it is shown again.
  for (const result of table.items[0].results) ++result.votes;

  const [imported, restored] = [new Registry(t), new Registry(t)];
  await registry.command("export", "export");
  await imported.command("import", registry.file("export"));
  await registry.command("backup", restored.db);
  for (const each of [registry, await imported.start(), await restored.start()]) {
    assert.equal((await each.get("/suites/camera")).status, 404);
    assert.equal((await publish(each, listing(), token)).status, 403);
    const shown = [await each.api("export"), await each.command("export", "--public"), (await each.get("/workloads")).text];
    assert.doesNotMatch(shown.join(), /camera/);
    await each.command("hide", "--undo", "suite:camera");
    assert.deepEqual(await each.api("suites/camera"), table);
    await each.submit(ran(1));
    await each.assertEqualsRebuild();
  }
});
