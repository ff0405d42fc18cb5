// Posting a report: receipts, repeats, and validation held to the published schema.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent } from "node:http";
import { test } from "node:test";

import { reportSchema, schemaFault } from "../schema/report_schema.js";
import { run } from "./process.js";
import { serve } from "./registry.js";
import { board, device, report, seeded } from "./reports.js";

const everyField = readFileSync(new URL("../fuzz/corpus/report/every-field.json", import.meta.url), "utf8");

test("a report is stored as sent; a repeat is 200, and another body under its id 409", async (t) => {
  const registry = await serve(t);
  const sent = report();
  const text = JSON.stringify(sent, null, 1);
  const { id, url } = await registry.submit(text);
  assert.deepEqual([id, url], [sent.id, `/reports/${sent.id}`]);
  assert.equal((await registry.get(`/api/v1/reports/${id}`)).text, text);
  assert.equal((await registry.post(`\ufeff${text.replaceAll("\n", "\r\n")}`)).status, 200);

  const conflict = await registry.post({ ...report({ driver: "2" }), id });
  assert.deepEqual([conflict.status, conflict.json.field], [409, "id"]);
  assert.equal((await registry.onlyDevice()).reports, 1);
});

test("of the same report posted many times at once, one is created", async (t) => {
  const registry = await serve(t);
  const sent = report();
  const replies = await Promise.all(Array.from({ length: 12 }, (_, i) => registry.post(sent, i)));
  assert.deepEqual(replies.map((reply) => reply.status).sort(), [...Array(11).fill(200), 201]);
});

test("curl needs no flag for a large report, and may send it as a form's file", async (t) => {
  const registry = await serve(t);
  for (const how of [
    ["--data-binary", "@report.json"],
    ["-F", "file=@report.json"],
  ]) {
    const sent = report({ properties: { LONG: "x".repeat(16000) } });
    writeFileSync(registry.file("report.json"), JSON.stringify(sent));
    const curl = ["curl", "-sS", "--noproxy", "*", ...how, `${registry.server.url}/api/v1/reports`];
    const { out } = await run(curl, { cwd: registry.folder });
    assert.equal(JSON.parse(out).id, sent.id, out);
  }
});

test("a bad body gets a problem that names the cause, and nothing is stored", async (t) => {
  const registry = await serve(t);
  const valid = JSON.stringify(report());
  const cases = [
    ["", /empty/],
    [valid.slice(0, -9), /not valid JSON/],
    [`$ gpucensus --json\n${valid}`, /remove any text above/],
    [Buffer.from(`\ufeff${valid}`, "utf16le"), /UTF-16/],
    [`${"[".repeat(100000)}${"]".repeat(100000)}`, /nested/],
    [`{"host":${'{"os":'.repeat(100000)}`, /nested/],
    [Buffer.from('{"id":"\xff\xfe"}', "latin1"), /UTF-8/],
    [valid.replace('"value":20', '"value":1e999'), /too large/, "devices[0].results[0].value"],
    [report({ compute_units: -1 }), /whole number/, "devices[0].compute_units"],
    [report({ devices: Array(65).fill(device()) }), /64/, "devices"],
    [report({ extensions: Array(1025).fill("e") }), /1024/, "devices[0].extensions"],
    [report({ host: { hostname: "mine" } }), /not a field/, "host.hostname"],
    [{ ...report(), format: 3 }, /is 3, .* format 2/, "format"],
  ];
  for (const [body, cause, field] of cases) {
    const { status, json } = await registry.post(body);
    assert.match(json.detail, cause);
    assert.deepEqual([status, json.field], [400, field]);
  }
  assert.equal(await registry.api("export"), "");
});

test("a report may be 8 MiB and an import 2 MiB, and not a byte more", async (t) => {
  const registry = await serve(t);
  await registry.submit(JSON.stringify(report()).padEnd(2 ** 23));
  for (const [route, limit] of [
    ["reports", 2 ** 23],
    ["imports", 2 ** 21],
  ]) {
    const { status, json } = await registry.send("POST", `/api/v1/${route}`, { body: " ".repeat(limit + 1) });
    assert.equal(status, 413);
    assert.match(json.detail, new RegExp(`${limit} bytes`));
  }
});

test("markup in a report stays text on every page that shows it", async (t) => {
  const registry = await serve(t);
  const markup = '"><b id=x>';
  const fields = { name: markup, vendor: markup, extensions: [markup], properties: { [markup]: [markup] } };
  const sent = (driver, fp32) => report({ ...fields, host: board(markup), driver, results: { median3: 1, fp32 } });
  await registry.submit(sent(`1${markup}`, 1));
  const { url } = await registry.submit(sent(`2${markup}`, { status: "wrong", detail: markup }));
  const { id } = await registry.onlyDevice();
  const pages = ["/", "/check?require=fp32=ok", "/features", "/regressions", "/workloads", "/workloads/median3"];
  for (const path of [...pages, url, `/devices/${id}`, `/compare?id=${id}`]) {
    const { text } = await registry.get(path);
    assert.ok(text.includes("&lt;b id=x&gt;") && !text.includes("<b id=x"), path);
  }
});

function* places(value) {
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value)) {
    yield [value, key];
    yield* places(value[key]);
  }
}

test("the server takes exactly the reports that the published schema takes", async (t) => {
  const registry = await serve(t);
  assert.deepEqual(await registry.api("report.schema.json"), reportSchema);
  const random = seeded(1);
  // prettier-ignore
  const values = [undefined, null, true, 0, 1, -1, 0.5, 2 ** 32, 1e300, 5e-324, "", "ok", "cuda", "cpu", "wrong", "\0", "(",
    "é".repeat(256), "😀".repeat(257), "x".repeat(16385), [], [1], ["a"], [1, "a"], [null], {}, { a: 1 }];
  const agent = new Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  const counts = { 201: 0, 400: 0 };
  for (let i = 0; i < 800; ++i) {
    const mutant = { ...JSON.parse(everyField), id: randomUUID(), source: { tool: "gpucensus", version: "1" } };
    mutant.devices[0].memory_bytes = 1;
    const [holder, key] = random.pick([...places(mutant)]);
    holder[random() < 0.05 ? "other" : key] = random.pick(values);
    const body = JSON.stringify(mutant);
    const { status, text } = await registry.send("POST", "/api/v1/reports", { body, agent });
    assert.equal(status, schemaFault(JSON.parse(body)) ? 400 : 201, `${text}\n${body.slice(0, 2000)}`);
    ++counts[status];
  }
  assert.ok(counts[201] > 100 && counts[400] > 100);
  await registry.assertEqualsRebuild();
});
