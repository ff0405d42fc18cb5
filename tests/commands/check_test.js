// `import` and `check`.
import assert from "node:assert/strict";
import test from "node:test";

import { sample, sandbox } from "./sandbox.js";

test("import prints a report with the maker and model, and a failure names the file and the cause", async (t) => {
  const { run, write } = sandbox(t);
  write("dump.txt", sample("devicequery.txt"));
  const imported = await run(["import", "dump.txt", "--maker", "Maker", "--model", "Board 1"]);
  const { host, devices } = JSON.parse(imported.out);
  assert.deepEqual(
    [imported.code, host.maker, host.model, devices[0].name],
    [0, "Maker", "Board 1", "Sample New"],
  );

  write("cut.txt", sample("clinfo.txt").slice(0, 900));
  const cut = await run(["import", "cut.txt"]);
  assert.deepEqual([cut.code, cut.out], [1, ""]);
  assert.match(cut.err, /cut\.txt.*cut off/);
});

test("check exits 0, 1 or 3, and names the device and the deciding rule", async (t) => {
  const { run, report } = sandbox(t);
  await report("r.json");
  const yes = await run(["check", "--require", "version>=1.2", "--require", "!ext:cl_khr_fp64", "r.json"]);
  assert.equal(yes.code, 0);
  assert.match(yes.out, /^yes: Sample GPU {2}7 \(opencl\)/);

  const no = await run([
    "check",
    "r.json",
    "--require",
    "median3=ok",
    "--require",
    "memory_bytes>9e9",
    "--json",
  ]);
  assert.equal(no.code, 1);
  assert.deepEqual(JSON.parse(no.out), {
    verdict: "no",
    device: "Sample GPU  7",
    rule: "memory_bytes>9e9",
    reason: "memory_bytes>9e9: memory_bytes is 8000000000",
  });

  const unknown = await run(["check", "--profile", "realtime-1080p", "r.json"]);
  assert.equal(unknown.code, 3);
  assert.match(unknown.out, /^unknown: .*median3 has no result/);
});

test("a profile's rules add to --require", async (t) => {
  const { run, report, write } = sandbox(t);
  await report("r.json");
  write("app", '{"name": "App", "require": ["ext:cl_khr_fp16"]}');
  assert.equal((await run(["check", "--profile", "app", "r.json"])).code, 0);
  assert.equal((await run(["check", "--profile", "app", "--require", "version<2", "r.json"])).code, 1);
});

test("a mistake exits 2, so that it is never read as a verdict", async (t) => {
  const { run, report, write } = sandbox(t);
  await report("r.json");
  write("bad.json", "{");
  for (const [args, cause] of [
    [["--require", "verison>=1", "r.json"], /did you mean 'version'/],
    [["--require", "api=cuda", "missing.json"], /missing\.json/],
    [["--require", "api=cuda", "bad.json"], /not a valid report/],
    [["--profile", "bad.json", "r.json"], /cut off/],
    [["--profile", "nothing", "r.json"], /fp16-inference/],
    [["r.json"], /nothing to check/],
  ]) {
    const { code, out, err } = await run(["check", ...args]);
    assert.deepEqual([code, out], [2, ""]);
    assert.match(err, cause);
  }
});

test("a driver's text cannot steer the terminal", async (t) => {
  const { run, report } = sandbox(t);
  await report("r.json", sample("clinfo.json").replace("Sample GPU", "\\u001b]0;title\\u0007"));
  const { out } = await run(["check", "--require", "name=other", "r.json"]);
  assert.ok(out.includes("title") && !out.includes("\x1b"));
});

test("without a report, check runs the workloads that its rules name", async (t) => {
  const { run } = sandbox(t);
  const { code, out } = await run([
    "check",
    "--api",
    "opencl",
    "--require",
    "type=cpu",
    "--require",
    "copy=ok",
  ]);
  assert.equal(code, 0);
  assert.match(out, /yes +copy=ok/);
});
