// `info`, beside clinfo and the OpenCL headers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { schemaFault } from "../schema/report_schema.js";
import { sandbox } from "./sandbox.js";

const identifying = /UUID|LUID|PCI_BUS|PCI_SLOT|PCI_DOMAIN|NODE_MASK|TOPOLOGY|TIMER_OFFSET|PARENT_DEVICE|P2P_DEVICES|^CL_DEVICE_PLATFORM$/;

test("info has every property that clinfo --raw prints, with the same numbers", async (t) => {
  const { run, start } = sandbox(t);
  const report = JSON.parse((await run(["info", "--json", "--api", "opencl"])).out);
  assert.equal(schemaFault(report), "");
  const { properties } = report.devices.find(({ type }) => type === "cpu");
  const raw = (await start("clinfo", ["--raw"])).out;
  const lines = [...raw.matchAll(/^\[POCL\/[0*]\] +(CL_\w+) *(.*)$/gm)].filter(([, name]) => !identifying.test(name));
  assert.ok(lines.length > 90);
  for (const [, name, value] of lines) {
    assert.ok(name in properties, name);
    // PoCL derives these from the memory that is free at that moment.
    if (/^\d+$/.test(value) && !/MEM_SIZE|ALLOC_SIZE|IMAGE.*MAX/.test(name)) assert.equal(String(properties[name]), value, name);
  }
  assert.match((await run(["info"])).out, /CL_DEVICE_MAX_COMPUTE_UNITS +\d+/);
});

test("the table of properties agrees with the headers, and has every query that they define", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  const numbers = (text, pattern) => new Map([...text.matchAll(pattern)].map(([, name, code]) => [name, Number(code)]));
  const table = numbers(read("../../schema/opencl_properties.def"), /^(?:PLATFORM|DEVICE)\((\w+), (0x\w+)/gm);
  const headers = ["cl.h", "cl_ext.h"].map((name) => read(`/usr/include/CL/${name}`)).join("");
  const codes = new Set(table.values());
  const missing = [];
  for (const [name, code] of numbers(headers, /#define +(CL_(?:DEVICE|PLATFORM|DRIVER)_\w+) +(0x[0-9A-Fa-f]{4})\b/g)) {
    if (table.has(name)) assert.equal(table.get(name), code, name);
    const isQuery = !/^CL_DEVICE_PARTITION_(EQUALLY|BY_)|^CL_DEVICE_HANDLE_LIST/.test(name);
    if (isQuery && !identifying.test(name) && !codes.has(code)) missing.push(name);
  }
  assert.deepEqual(missing, []);
});
