// Measures the registry against its targets. docs/capacity.md gives the method.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import http from "node:http";
import { cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { listen, request } from "../../server/process.js";
import { seeded } from "../../server/reports.js";
import { datasettePath, startDatasette } from "./datasette.js";
import { fill, tenfold } from "./fill.js";
import { sideBySide } from "./load.js";
import { allowlistPath, listQuery, routes, withQuery } from "./routes.js";
import { driversPerDevice, syntheticReport } from "./synthetic.js";

const text = { type: "string" };
const { values: options, positionals } = parseArgs({
  options: { build: text, datasette: text, keep: text, rounds: text },
  allowPositionals: true,
});
const sizes = positionals.length ? positionals.map(Number) : [1e3, 1e5, 1e6];
assert.ok(
  sizes.every((size) => size >= 1000 && size % 50 === 0),
  "a number of reports is a multiple of 50, from 1000",
);
const rounds = Number(options.rounds ?? 2);
const binary = join(options.build, "bin/gpucensus-server");

const scratch = mkdtempSync(join(tmpdir(), "gpucensus-bench-"));
const kept = options.keep ?? scratch;
mkdirSync(kept, { recursive: true });
const running = new Set();
const started = (server) => (running.add(server), server);
const stopAll = () => Promise.all([...running].map((server) => (running.delete(server), server.stop())));

const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
function printHead(...cells) {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

// On a copy of the database, since posting changes it.
async function serve(name, database) {
  const file = join(scratch, `${name}.db`);
  rmSync(file, { force: true });
  if (database) copyFileSync(database, file);
  const start = performance.now();
  const open = ["--open", "--trusted-proxy", "127.0.0.1", "--rate-limit", "0"];
  const server = started(await listen([binary, "serve", "--db", file, ...open], { keepLog: false }));
  return Object.assign(server, { startSeconds: (performance.now() - start) / 1000 });
}

function linesFile(name, lineOf) {
  const random = seeded(1);
  const file = join(scratch, `${name}.txt`);
  writeFileSync(file, Array.from({ length: 2000 }, () => `${lineOf(random)}\n`).join(""));
  return file;
}

async function itemsOf({ url }) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const { json } = await request(withQuery(`${url}/api/v1/devices`, { limit: 1000, cursor }));
    items.push(...json.items);
    cursor = json.next;
  }
  return items;
}

// Gives the largest slowdown, in processor time, of the routes that the target names.
async function timeRoutes(tenth, full) {
  const devices = (await itemsOf(tenth)).map((item) => item.id);
  const reports = [];
  for (const id of devices.slice(0, 100))
    reports.push((await request(`${tenth.url}/api/v1/devices/${id}`)).json.recent_reports[0].id);

  printHead("route", "requests/s", "CPU ms", "with a tenth of the reports: requests/s", "CPU ms");
  let worst = { ratio: 0 };
  for (const [name, pathOf] of Object.entries(routes)) {
    const file = linesFile("paths", (random) => pathOf(random, { devices, reports }));
    const [large, small] = await sideBySide(
      [full, tenth].map((server) => ({ server, file })),
      { rounds },
    );
    printRow(name, ...[large.rate, large.ms, small.rate, small.ms].map(figure));
    const ratio = large.ms / small.ms;
    if (/^(list|device|check|features),/.test(name) && ratio > worst.ratio) worst = { name, ratio };
  }
  return worst;
}

async function timeBesideDatasette(server) {
  const folder = mkdtempSync(join(scratch, "datasette-"));
  const peer = started(await startDatasette(resolve(options.datasette), folder, await itemsOf(server)));
  const random = seeded(2);
  for (const query of Array.from({ length: 20 }, () => listQuery(random))) {
    const { items, total } = (await request(withQuery(`${server.url}/api/v1/devices`, query))).json;
    const { rows, columns, filtered_table_rows_count } = (await request(peer.url + datasettePath(".json", query))).json;
    assert.deepEqual(
      [filtered_table_rows_count, rows.map((row) => row[columns.indexOf(query.sort)])],
      [total, items.map((item) => ({ ...item, ...item.figures })[query.sort])],
      "both answer alike",
    );
  }
  const results = {};
  for (const [form, extension] of Object.entries({ JSON: ".json", HTML: "" })) {
    const jobs = [
      { server, file: linesFile("ours", routes[`list, ${form}`]) },
      { server: peer, file: linesFile("theirs", (each) => datasettePath(extension, listQuery(each))) },
    ];
    results[form] = await sideBySide(jobs, { rounds, seconds: 3 });
  }
  await peer.stop();
  return results;
}

async function timeDownload({ url }, path) {
  const start = performance.now();
  const [reply] = await once(http.get(url + path), "response");
  assert.equal(reply.statusCode, 200);
  let lines = 0;
  let bytes = 0;
  for await (const part of reply) {
    bytes += part.length;
    for (let at = part.indexOf(10); at >= 0; at = part.indexOf(10, at + 1)) ++lines;
  }
  return { seconds: (performance.now() - start) / 1000, bytes, lines };
}

async function timeIngest(full, devices) {
  const crowded = {
    file: join(kept, "one-device.db"),
    count: 10000,
    reportOf: (_, random) => syntheticReport(0, random, 0),
  };
  await fill(binary, crowded);
  const file = linesFile("reports", (random) => syntheticReport(random.below(devices), random));
  const jobs = [
    { server: await serve("empty"), file },
    { server: full, file },
    { server: await serve("crowded", crowded.file), file: linesFile("same", (random) => crowded.reportOf(0, random)) },
  ];
  return sideBySide(jobs, { rounds, seconds: 3, clients: 16 });
}

async function measure(size) {
  const devices = Math.min(20000, size / 50);
  const reportOf = (i, random) => syntheticReport(i % devices, random, Math.floor(i / devices) % driversPerDevice);
  const [base, file] = [`${size}-tenth.db`, `${size}.db`].map((name) => join(kept, name));
  await fill(binary, { file: base, count: size / 10, reportOf });
  await tenfold(join(options.datasette, "sqlite3"), { file, base });

  console.log(`\n## ${figure(size)} reports on ${figure(devices)} devices`);
  const [tenth, full] = [await serve("tenth", base), await serve("full", file)];
  const worst = await timeRoutes(tenth, full);
  const lists = await timeBesideDatasette(full);
  const allowlist = await timeDownload(full, allowlistPath(seeded(3)));
  const exported = await timeDownload(full, "/api/v1/export");
  assert.equal(exported.lines, size);
  const ingest = await timeIngest(full, devices);

  const both = ({ rate, ms }) => `${figure(rate)}/s at ${figure(ms)} CPU ms`;
  const target = (what, goal, met, measured) => printRow(what, goal, measured, met ? "met" : "MISSED");
  printHead("what", "target", "measured", "");
  for (const [form, [ours, theirs]] of Object.entries(lists)) {
    const ratio = ours.rate / theirs.rate;
    target(`list, ${form}`, "10x Datasette", ratio >= 10, `${figure(ratio)}x: ${both(ours)}, against ${both(theirs)}`);
  }
  target("ten times the reports", "at most 2x slower", worst.ratio <= 2, `${figure(worst.ratio)}x (${worst.name})`);
  for (const [i, what] of ["empty", "full", "one device with 10,000 reports"].entries())
    target(`durable ingest, ${what}`, "500 a second", ingest[i].rate >= 500, both(ingest[i]));
  target("peak resident memory", "under 1 GiB", full.peakMebibytes() < 1024, `${figure(full.peakMebibytes())} MiB`);
  const perReport = (bytes) => `${figure(bytes / size / 1000)} KB`;
  const download = ({ seconds, bytes }) => `${figure(bytes / 1e6)} MB in ${figure(seconds)} s`;
  console.log(`\nAllow-list: ${download(allowlist)}. Export: ${download(exported)}.`);
  console.log(`Storage: ${perReport(10 * statSync(base).size)} a report, of ${perReport(exported.bytes)} sent.`);
  console.log(`Start: ${figure(full.startSeconds)} s. Load average: ${loadavg()[1]}.`);
  await stopAll();
}

try {
  console.log(`${cpus().length} cores: ${cpus()[0].model}`);
  for (const size of sizes) await measure(size);
} finally {
  await stopAll();
  rmSync(scratch, { recursive: true });
}
