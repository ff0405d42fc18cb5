// The main job with both real binaries: probe PoCL, submit, restart, find the device, withdraw.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { schemaFault } from "../schema/report_schema.js";
import { run } from "./process.js";
import { serve } from "./registry.js";

test("a real device's report is on the list and its page after a restart", async (t) => {
  const registry = await serve(t, ["--require-token"]);
  const { url } = registry.server;
  const env = {
    ...process.env,
    OCL_ICD_VENDORS: "pocl.icd",
    XDG_STATE_HOME: registry.folder,
    GPUCENSUS_TOKEN: await registry.command("token", "create", "lab"),
  };
  const probe = (...args) => run([resolve(process.argv[3]), ...args], { cwd: registry.folder, env });

  const only = ["--api", "opencl", "--only", "vector_add,fp32,median3"];
  const surveyed = await probe(...only, "-o", "report.json", "--submit", url);
  assert.equal(surveyed.code, 0, surveyed.err);
  const report = JSON.parse(readFileSync(registry.file("report.json"), "utf8"));
  assert.equal(schemaFault(report), "");
  const device = report.devices.find(({ type }) => type === "cpu");

  assert.equal(await registry.server.stop(), 0);
  await registry.start(["--listen", new URL(url).host]);
  assert.deepEqual(await registry.api(`reports/${report.id}`), report);
  const entry = await registry.onlyDevice({ q: "pocl" });
  assert.deepEqual([entry.reported_name, entry.type, entry.support], [device.name, "cpu", "verified"]);
  assert.deepEqual(entry.properties, device.properties);
  for (const { workload, value, disturbed } of device.results) {
    const listed = entry.figures[workload];
    assert.ok(disturbed ? listed === null : Math.abs(listed / value - 1) < 1e-6, `${workload} is ${listed}`);
  }

  assert.ok((await registry.get("/")).text.includes(`href="/devices/${entry.id}"`));
  const { text: page } = await registry.get(`/devices/${entry.id}`);
  for (const part of [entry.chip, "median3", `/reports/${report.id}`]) assert.ok(page.includes(part), part);

  for (const rule of [
    "median3=ok",
    "fp32>=1e9",
    "erode3=ok",
    "CL_DEVICE_LOCAL_MEM_SIZE>=1024",
    "ext:cl_khr_gl_sharing",
  ]) {
    const checked = await probe("check", "--json", "--require", "type=cpu", "--require", rule, "report.json");
    const { items } = await registry.api("check", { q: "pocl", require: ["type=cpu", rule] });
    assert.equal(items[0].verdict, JSON.parse(checked.out).verdict, rule);
  }

  assert.equal((await probe("withdraw", report.id, "--from", url)).code, 0);
  assert.deepEqual(await registry.names(), []);
});
