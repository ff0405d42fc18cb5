// `compare`.
import assert from "node:assert/strict";
import test from "node:test";

import { sample, sandbox } from "./sandbox.js";

const ok = (workload, value, more) => ({ workload, revision: 1, status: "ok", value, unit: "GB/s", noise: 0.01, samples: 9, ...more });

test("only differences beyond the noise are marked, and revisions are never mixed", async (t) => {
  const { run, write } = sandbox(t);
  const report = JSON.parse((await run(["import", "-"], { input: sample("clinfo.txt") })).out);
  const save = (name, results) =>
    write(name, JSON.stringify({ ...report, source: { tool: "gpucensus", version: "0.1.0" }, devices: [{ ...report.devices[0], results }] }));
  const us = { unit: "us" };
  save("a.json", [ok("copy", 100), ok("read", 100), ok("write", 100, { noise: 0.2 }), ok("launch", 10, us), ok("gather", 5), ok("strided", 7)]);
  save("b.json", [
    ok("copy", 102),
    ok("read", 150),
    ok("write", 120),
    ok("launch", 20, us),
    { workload: "gather", revision: 1, status: "wrong", unit: "GB/s" },
    ok("strided", 70, { revision: 2 }),
  ]);
  const { code, out, err } = await run(["compare", "a.json", "b.json"]);
  assert.deepEqual([code, err], [0, ""]);
  const mark = (workload) => out.match(new RegExp(`^ +${workload} .*?(?:GB/s|us) *(.*)$`, "m"))[1];
  assert.deepEqual(["copy", "read", "write", "launch", "gather", "strided"].map(mark), [
    "",
    "B is 1.50x faster",
    "",
    "B is 2.00x slower",
    "B fails",
    "not comparable: revisions 1 and 2",
  ]);
  assert.match(out, /3 of 6 workloads differ/);

  write("cut.json", "{");
  const refused = await run(["compare", "a.json", "cut.json"]);
  assert.deepEqual([refused.code, refused.out], [1, ""]);
  assert.match(refused.err, /cut\.json/);
});
