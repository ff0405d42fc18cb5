// Small, old and slow devices still give results.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { GPU, MiB, query, rig, statuses, thorough } from "./rig.js";

// Those that share memory within a group, or count on its size, and one that does neither.
const GROUP_WORK = "vector_add,local_memory,launch_chain,histogram,image_compare";

const groupsOf = (items) => ({ [query.group]: items, kernel_group: items, launch_group: items });
const allocationsOf = (bytes) => ({ [query.memory]: 4096 * MiB, [query.allocation]: bytes, allocation: bytes });
const EMBEDDED = {
  embedded: 1,
  [query.version]: "OpenCL 1.1 fake",
  [query.profile]: "EMBEDDED_PROFILE",
  [query.extensions]: "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics",
};

function assertAllRun(device) {
  for (const { workload, status, detail } of device.results) {
    assert.match(
      status,
      /^(fp16|fp64|subgroups)$/.test(workload) ? /^(ok|unsupported)$/ : /^ok$/,
      `${workload}: ${status}: ${detail}`,
    );
  }
}

function assertGroupsWithin(device, items) {
  for (const { workload, variant } of device.results) {
    const [, across = 1, down = 1] = /group (\d+)(?:x(\d+))?/.exec(variant) ?? [];
    assert.ok(across * down <= items, `${workload}: ${variant}`);
  }
}

// The peak memory of the probe, its workers and the programs that they run.
function peakBytes(pid, depth = 0) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    // Until it becomes another program, a worker's child shows the worker's memory as its own.
    if (depth > 1 && /^Name:\s+gpucensus/.test(status)) return 0;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children.reduce((sum, child) => sum + peakBytes(child, depth + 1), /VmHWM:\s+(\d+)/.exec(status)[1] * 1024);
  } catch {
    return 0;
  }
}

describe("limits", { concurrency: 2 }, () => {
  it("a device that reports 1 GiB is surveyed in less than 400 MiB", async (t) => {
    const machine = rig(t);
    machine.drive({ [query.memory]: 1024 * MiB });
    const { pid, ended } = machine.launch(["--api=opencl", "--json"]);
    let peak = 0;
    const watch = setInterval(() => (peak = Math.max(peak, peakBytes(pid))), 50);
    const outcome = await ended;
    clearInterval(watch);
    assertAllRun((await machine.parse(outcome)).devices[0]);
    t.diagnostic(`${Math.round(peak / MiB)} MiB`);
    assert.ok(peak > 64 * MiB && peak < 400 * MiB, `${peak / MiB} MiB`);
  });

  it("an OpenCL 1.1 embedded GPU with groups of 12 and no profiling queue runs its workloads", async (t) => {
    const device = await rig(t).survey({ ...GPU, ...EMBEDDED, ...groupsOf(12), no_profiling: 1 }, `${GROUP_WORK},fp64`);
    assertAllRun(device);
    assertGroupsWithin(device, 12);
    assert.deepEqual([device.version, statuses(device).fp64], ["1.1", "unsupported"]);
  });

  it("missing atomics are unsupported on an embedded device that lists none, and else a failure", async (t) => {
    const refusal = { ...EMBEDDED, build: -11, message: "error: implicit declaration of function 'atomic_add'" };
    const bare = await rig(t).survey({ ...refusal, [query.extensions]: "cl_khr_icd" }, "histogram");
    assert.deepEqual(statuses(bare), { histogram: "unsupported" });
    assert.deepEqual(statuses(await rig(t).survey(refusal, "histogram")), { histogram: "compile_error" });
  });

  it("a kernel's limit of 64 counts where the device's is higher", async (t) => {
    const device = await rig(t).survey({ kernel_group: 64 }, "copy");
    assertAllRun(device);
    assertGroupsWithin(device, 64);
  });

  for (const [name, refusal] of Object.entries({ CL_INVALID_WORK_GROUP_SIZE: -54, CL_OUT_OF_RESOURCES: -5 })) {
    it(`a limit that only a launch's ${name} tells is found`, async (t) => {
      const device = await rig(t).survey({ launch_group: 64, refusal }, "copy");
      assertAllRun(device);
      assert.match(device.results[0].variant, /group 64$/);
    });
  }

  it("a shape that is too heavy to launch at all leaves the others to be measured", async (t) => {
    const device = await rig(t).survey({ launch: -5, only: "kernel shape_16_1" }, "vector_add");
    assertAllRun(device);
    assert.deepEqual(Object.keys(device.results[0].metrics), ["build_ms", "width1", "width2", "width4"]);
  });

  it("no allocation is above 64 MiB where that is the limit", async (t) => {
    assertAllRun(await rig(t).survey(allocationsOf(64 * MiB), "copy,upload,median3"));
  });

  it("a device whose launches take a hundred times as long is given less, and the report says so", async (t) => {
    const device = await rig(t).survey({ [query.memory]: 4096 * MiB, slowdown: 100 }, "copy,median5");
    assertAllRun(device);
    const [copy, median5] = device.results;
    assert.equal(copy.sizing, "shortened");
    assert.match(median5.detail, /shortened: |was not timed/);
  });
});

describe("every workload", thorough, () => {
  const devices = {
    "groups of 12 on an OpenCL 1.1 embedded GPU": { ...GPU, ...EMBEDDED, ...groupsOf(12), no_profiling: 1 },
    "groups of 64 on a GPU": { ...GPU, ...groupsOf(64) },
    "64 MiB allocations": allocationsOf(64 * MiB),
    "a group limit that only launches tell": { ...GPU, launch_group: 64, refusal: -5 },
  };
  for (const [name, faults] of Object.entries(devices)) {
    it(`runs with ${name}`, async (t) => assertAllRun(await rig(t).survey(faults, "", "--timeout=300")));
  }

  it("runs with launches slowed a hundredfold", async (t) => {
    const start = Date.now();
    const device = await rig(t).survey({ [query.memory]: 4096 * MiB, slowdown: 100 });
    const shortened = device.results.filter((one) => one.sizing === "shortened");
    t.diagnostic(`${(Date.now() - start) / 1000} s, ${shortened.length} shortened`);
    assertAllRun(device);
    assert.ok(shortened.length > 0);
  });
});
