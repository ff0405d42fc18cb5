// `run`, `show` and `workloads` on the machine's CPU driver.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { unexpectedResults } from "../kernels/expected_results.js";
import { schemaFault } from "../schema/report_schema.js";
import { probe, sandbox } from "./sandbox.js";

const pocl = (report) => report.devices.find((device) => device.type === "cpu");

test("a whole survey fits the schema, and every workload passes or is unsupported", async (t) => {
  const { run, folder } = sandbox(t);
  const survey = await run(["--json", "-o", "r.json", "--timeout", "300"]);
  assert.equal(survey.code, 0);
  const report = JSON.parse(survey.out);
  assert.equal(schemaFault(report), "");
  assert.deepEqual(JSON.parse(readFileSync(join(folder, "r.json"), "utf8")), report);

  const { results } = pocl(report);
  const explained = (await run(["workloads"])).out;
  assert.ok(results.length >= 35);
  assert.deepEqual(unexpectedResults(pocl(report)), []);
  for (const { workload, status, value, unit } of results) {
    assert.ok(explained.includes(workload));
    assert.equal(value > 0, status === "ok" && Boolean(unit), workload);
  }
  const metrics = (name) => Object.keys(results.find(({ workload }) => workload === name).metrics);
  assert.deepEqual(metrics("median3"), ["build_ms", "frame_ms", "kernel_ms", "reference_ms", "speedup"]);
  assert.deepEqual(metrics("upload"), ["build_ms", "mapped", "pageable", "pinned"]);
  for (const name of ["harris", "fast9", "orb", "hamming", "image_compare", "segment_fit", "radix_sort", "sha256"])
    assert.ok(metrics(name).includes("speedup"), name);
});

test("the table is plain when piped, is the same from show, and does not follow the locale", async (t) => {
  const { run, start, folder } = sandbox(t);
  // The locale is built here, because a program ignores one that the machine lacks.
  const german = { env: { LOCPATH: folder, LC_ALL: "comma" } };
  await start("localedef", ["-i", "de_DE", "-f", "ISO-8859-1", join(folder, "comma")]);
  assert.equal((await start("locale", ["decimal_point"], german)).out, ",\n");

  const { code, out } = await run(["--only", "fp32,erode3", "--size", "640x480", "--timeout", "300.5", "-o", "r.json"], german);
  assert.equal(code, 0);
  assert.match(out, /^ +fp32 +[\d,.]+ +GFLOP\/s +±\d+\.\d%/m);
  assert.match(out, /^ +erode3 +[\d,.]+ +Mpx\/s/m);
  assert.ok(!out.includes("\x1b") && !out.includes("median3"));
  assert.equal((await run(["show", "r.json"], { env: { LC_ALL: "C" } })).out, out);
  assert.equal((await run(["show", "r.json"], german)).out, out);
});

test("a report has a label only when --label gives one", async (t) => {
  const { run } = sandbox(t);
  const label = async (...args) => JSON.parse((await run([...args, "--api=cuda", "--json"])).out).label;
  assert.equal(await label("info"), undefined);
  assert.equal(await label("info", "--label", "Regal 3 – links"), "Regal 3 – links");
  assert.equal(await label("run", "--only=launch", "--label=bench"), "bench");
});

test("the table shows a check without a figure, and says which results do not count", async (t) => {
  const { run } = sandbox(t);
  const report = JSON.parse((await run(["info", "--api=opencl", "--json"])).out);
  const show = async (...results) => {
    report.devices[0].results = results.map((result) => ({ revision: 1, ...result }));
    return (await run(["show", "-"], { input: JSON.stringify(report) })).out;
  };
  const check = { workload: "atomics", status: "ok" };
  const rate = { workload: "fp32", status: "ok", value: 19, unit: "GFLOP/s" };
  const hang = { workload: "erode3", status: "timeout", timeout_s: 60 };

  const quiet = await show(check, rate, hang);
  assert.match(quiet, /^ +atomics +ok\n[^]*2 of 3 workloads gave checked results; 1 failed\./m);
  assert.doesNotMatch(quiet, /run again/);
  const busy = await show(check, { ...rate, disturbed: true }, { ...hang, disturbed: true });
  assert.match(busy, /checked results\.\n.*disturbed.*\n +Close other programs, and run again with --only fp32,erode3\n/);
  for (const excuse of [{ timeout_s: 5 }, { sizing: "chosen" }]) {
    assert.match(await show({ ...hang, ...excuse }), /checked results\.\n.*does not count as a failure.*\n.*--only erode3\n/);
  }
});

test("with no runtime the probe still starts, says so, and gives a valid report", async (t) => {
  const { run, folder } = sandbox(t);
  mkdirSync(join(folder, "empty"));
  const bare = { env: { GPUCENSUS_ROOT: join(folder, "empty"), OCL_ICD_VENDORS: join(folder, "empty") } };
  const { code, out } = await run(["--api", "opencl", "--json"], bare);
  const report = JSON.parse(out);
  assert.deepEqual([code, schemaFault(report), report.devices], [0, "", []]);
  assert.equal(report.runtimes.find(({ api }) => api === "opencl").status, "absent");
  assert.match((await run(["--api", "opencl"], bare)).out, /OpenCL/);
});

test("usage errors exit 2 and name the cause; a report that cannot be saved exits 1", async (t) => {
  const { run } = sandbox(t);
  for (const [args, cause] of [
    [["--only", "median4"], /median4/],
    [["--size", "0x5"], /0x5/],
    [["--api", "vulkan"], /vulkan/],
    [["--timeout", "-1"], /timeout/],
    [["--label", "two\nlines"], /--label/],
    [["--label", "x".repeat(257)], /--label/],
    [["--frobnicate"], /frobnicate/],
  ]) {
    const { code, out, err } = await run(args);
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, cause);
  }
  const unsaved = await run(["--only", "launch", "-o", "no/such/folder.json"]);
  assert.equal(unsaved.code, 1);
  assert.match((await run(["show", /saved as (.*) instead/.exec(unsaved.err)[1]])).out, /launch/);
  assert.match((await run(["--version"])).out, /^gpucensus \d+\.\d+\.\d+\n$/);
  assert.match((await run(["--help"])).out, /doctor/);
});

test("closed streams and readers that leave neither lose a saved report nor blame the driver", async (t) => {
  const { start, folder } = sandbox(t);
  for (const [i, streams] of ["2>&-", "<&- >&- 2>&-", "2>&1 | true"].entries()) {
    await start("sh", ["-c", `"$0" --only launch -o ${i}.json ${streams}`, probe]);
    const { results } = pocl(JSON.parse(readFileSync(join(folder, `${i}.json`), "utf8")));
    assert.equal(results[0].status, "ok", streams);
  }
});

test("-o - prints the report; a tiny --size is named, and leaves the frame time as it is", async (t) => {
  const { out } = await sandbox(t).run(["--only", "erode3", "--size", "1x1", "-o", "-"]);
  const [{ detail, metrics }] = pocl(JSON.parse(out)).results;
  assert.match(detail, /^timed at --size 1x1/);
  assert.ok(metrics.frame_ms > 0);
});
