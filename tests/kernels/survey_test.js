// A whole survey of the one real driver that scripts/with-driver has chosen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sandbox } from "../commands/sandbox.js";
import { schemaFault } from "../schema/report_schema.js";
import { unexpectedResults } from "./expected_results.js";

test("every workload passes, or needs a feature that the device lacks", async (t) => {
  const { code, out, err } = await sandbox(t).run(["run", "--api=opencl", "--json"], { env: process.env });
  assert.equal(code, 0, err);
  const report = JSON.parse(out);
  assert.equal(schemaFault(report), "");
  assert.equal(report.devices.length, 1, JSON.stringify(report.runtimes));
  const [device] = report.devices;
  t.diagnostic(`${device.name}, driver ${device.driver}`);
  assert.ok(device.results.some((one) => one.status === "ok"));
  assert.deepEqual(unexpectedResults(device), []);
});
