// The CUDA back end on a fake Jetson Nano, whose kernels do nothing.
import assert from "node:assert/strict";
import { it } from "node:test";
import { rig, runtime, statuses } from "./rig.js";

function jetson(t, faults = {}) {
  const machine = rig(t);
  machine.install("lib/libcuda.so.1", faults, "cuda");
  machine.install("lib/libnvrtc.so", faults, "cuda");
  return { ...machine, survey: (only = "vector_add") => machine.report("run", "--api=cuda", "--only", only) };
}

it("an old driver gives the attributes it knows", async (t) => {
  const [device] = (await jetson(t).report("info", "--api=cuda")).devices;
  assert.deepEqual([device.name, device.version, device.driver, device.clock_mhz], ["Fake Tegra", "5.3", "10.2", 922]);
  assert.equal(device.properties.CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, null);
});

it("a chip that no embedded kernel fits goes through NVRTC, and its idle kernels are wrong", async (t) => {
  const machine = jetson(t);
  assert.deepEqual(statuses((await machine.survey("vector_add,fp32")).devices[0]), { vector_add: "wrong", fp32: "wrong" });
  assert.equal(machine.reached("nvrtc").length, 2);
});

it("without NVRTC the report has the properties and says why nothing ran", async (t) => {
  const machine = jetson(t);
  machine.env.GPUCENSUS_NVRTC_LIBRARY = machine.path("none.so");
  const [device] = (await machine.survey()).devices;
  assert.deepEqual(statuses(device), { vector_add: "skipped" });
  assert.match(device.results[0].detail, /NVRTC .* is not installed/);
  assert.equal(device.properties.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 1);
  assert.match((await machine.run(["doctor", "--api=cuda"])).out, /apt search --names-only nvrtc/);
});

const outcomes = {
  "an NVRTC too new for the chip": [{ nvrtc: 5 }, "skipped"],
  "a driver too old for the NVRTC": [{ build: 222 }, "skipped"],
  "a failed allocation": [{ allocate: 2 }, "skipped"],
  "source that NVRTC refuses": [{ nvrtc: 6 }, "compile_error"],
  "a failed launch": [{ launch: 700 }, "error"],
  "a crash in NVRTC": [{ nvrtc: "crash" }, "crashed"],
};
for (const [name, [faults, status]] of Object.entries(outcomes)) {
  it(`${name} is ${status}`, async (t) => {
    assert.deepEqual(statuses((await jetson(t, faults).survey()).devices[0]), { vector_add: status });
  });
}

for (const [list, status] of [[100, "absent"], [34, "absent"], [803, "unusable"], ["crash", "failed"]]) {
  it(`a cuInit that comes to ${list} makes the runtime ${status}, and leaves OpenCL alone`, async (t) => {
    const machine = jetson(t, { list });
    machine.drive({});
    const report = await machine.report("info");
    assert.deepEqual([runtime(report, "cuda").status, runtime(report, "opencl").status], [status, "ok"]);
  });
}

it("a driver that lacks an entry point is unusable", async (t) => {
  const machine = rig(t);
  machine.install("lib/libcuda.so.1", {}, "sphal");
  const { status, detail } = runtime(await machine.report("info", "--api=cuda"), "cuda");
  assert.deepEqual([status, detail], ["unusable", "libcuda.so.1: the library has no cuInit"]);
});

const library = process.env.GPUCENSUS_NVRTC_LIBRARY;
const skip = !library && "no NVRTC is named: `scripts/test-targets nvrtc` fetches CUDA 10.2's";
it("a real NVRTC compiles every kernel for compute capability 5.3", { skip }, async (t) => {
  const machine = jetson(t, process.env.GPUCENSUS_PTX_FOLDER ? { ptx: process.env.GPUCENSUS_PTX_FOLDER } : {});
  machine.env.GPUCENSUS_NVRTC_LIBRARY = library;
  machine.env.LD_LIBRARY_PATH += `:${library.replace(/\/[^/]*$/, "")}`;
  const [device] = (await machine.report("run", "--api=cuda")).devices;
  assert.deepEqual(device.results.filter((one) => one.status !== "wrong"), []);
});
