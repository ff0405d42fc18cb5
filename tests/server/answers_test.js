// The registry gives the same true answer on every route and page.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bearer, serve } from "./registry.js";
import { board, core, phone, randomReport, report, seeded } from "./reports.js";

const wrongMedian = { ...core, median3: "wrong" };
const checked = async (registry, query) => (await registry.api("check", query)).items;
const textOf = async (registry, path, query) => (await registry.get(path, query)).text.replace(/<[^>]+>/g, "");

test("many wrong runs are not cleared by one good one, and one bad run does not undo many good ones", async (t) => {
  const registry = await serve(t);
  for (let i = 0; i < 30; ++i) {
    await registry.submit(report({ host: board("Flaky"), results: i < 29 ? wrongMedian : core }));
    await registry.submit(report({ host: board("Steady"), results: i < 29 ? core : { fp32: "timeout" } }));
  }
  const { items } = await registry.api("devices");
  assert.deepEqual(items.map((item) => item.support), ["partial", "verified"]);
  const { pass, fail } = await registry.api("allowlist", { require: "median3=ok" });
  assert.deepEqual([pass[0].model, fail[0].model], ["Steady", "Flaky"]);
});

test("a failure on an earlier driver stays in view", async (t) => {
  const registry = await serve(t);
  await registry.submitEach(report({ results: { ...core, median5: "wrong" } }), report({ driver: "2.0" }));
  const entry = await registry.onlyDevice();
  assert.deepEqual([entry.support, entry.failed, entry.open_failures[0].driver], ["partial", 1, "libmali 1.0"]);
  assert.match(await textOf(registry, "/"), /median5 failed on an earlier driver/);
  assert.match(await textOf(registry, `/devices/${entry.id}`), /median5 failed on libmali 1\.0/);
});

test("a dispute is named with its workload and count", async (t) => {
  const registry = await serve(t);
  await registry.submitEach(...[9, "wrong"].map((median5) => report({ results: { ...core, median5 } })));
  const entry = await registry.onlyDevice();
  assert.notEqual(entry.support, "verified");
  assert.deepEqual(entry.disputes, [{ workload: "median5", votes: 2, count: 1, failures: 1, lone_wrongs: 0 }]);
  for (const path of ["/", `/devices/${entry.id}`]) {
    const text = await textOf(registry, path);
    assert.match(text, /disagree on median5 \(1 of 2 votes failed\)/);
    assert.doesNotMatch(text, /all gave the right output/);
  }
});

test("each row of a check says what the allow-list does with it, and the file counts what it omits", async (t) => {
  const registry = await serve(t);
  const onPhone = (model, app_loadable, fields) => report({ host: phone({ model }), app_loadable, ...fields });
  const newest = onPhone("D", true, { results: { median3: 1 } });
  await registry.submitEach(onPhone("A", true), onPhone("B", false), onPhone("C", null));
  await registry.submit({ ...newest, created: "2026-03-01T01:00:00+01:00" });
  const require = "median3=ok";
  assert.deepEqual(
    (await checked(registry, { require })).map((item) => [item.verdict, item.allowlist, item.allowlist_reason]),
    [
      ["yes", "pass", "meets every rule"],
      ["yes", "fail", "an app cannot load this driver"],
      ["yes", "omitted", "it is not known whether an app can load this driver"],
      ["yes", "omitted", "too little was measured on this driver"],
    ],
  );
  const { omitted, date } = await registry.api("allowlist", { require });
  assert.deepEqual([omitted, date], [{ claimed: 1, loading_unknown: 1 }, "2026-03-01T00:00:00Z"]);
  assert.match(await textOf(registry, "/check", { require }), /allow-list fails this driver: an app cannot load/);
  const widened = await checked(registry, { require, include: "claimed,unloadable" });
  assert.deepEqual(widened.map((item) => item.allowlist), Array(4).fill("pass"));
});

// Without what depends on when a report arrived.
const timeless = (document) =>
  JSON.parse(JSON.stringify(document, (key, value) => (["updated", "recent_reports"].includes(key) ? undefined : value)));

test("the order of arrival changes nothing, and with trusted=true nor do anonymous reports", async (t) => {
  const random = seeded(5);
  const sent = Array.from({ length: 120 }, () => ({ body: randomReport(random), from: random.below(5) }));
  const fill = async (reports) => {
    const registry = await serve(t);
    const token = bearer(await registry.command("token", "create", "lab"));
    for (const { body, from } of reports) await registry.submit(body, from === 0 ? token : from);
    return registry;
  };
  const [forwards, backwards, tokenOnly] = await Promise.all(
    [sent, [...sent].reverse(), sent.filter(({ from }) => from === 0)].map(fill),
  );
  assert.deepEqual(timeless(await forwards.catalog()), timeless(await backwards.catalog()));
  assert.deepEqual(timeless(await forwards.catalog({ trusted: true })), timeless(await tokenOnly.catalog()));
  assert.equal(await forwards.api("export", { trusted: true }), await tokenOnly.api("export"));
  const anonymous = sent.find(({ from }) => from !== 0).body.id;
  assert.equal((await forwards.get(`/api/v1/reports/${anonymous}`, { trusted: true })).status, 404);
});

test("an anonymous report of a driver does not remove a token's row that says there is none", async (t) => {
  const registry = await serve(t);
  const token = bearer(await registry.command("token", "create", "lab"));
  await registry.submit(report({ host: phone(), runtime: "absent" }), token);
  const before = await registry.api("allowlist", { trusted: true });
  await registry.submitEach(report({ host: phone() }));
  assert.deepEqual([before.fail.length, await registry.api("allowlist", { trusted: true })], [1, before]);
});
