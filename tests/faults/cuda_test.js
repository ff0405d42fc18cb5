// The CUDA back end on a fake Jetson Nano, whose kernels do nothing.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { it } from "node:test";
import { rig, runtime, statuses } from "./rig.js";
import { copyExample, edit } from "./suites.js";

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
  assert.deepEqual(statuses((await machine.survey("vector_add,fp32")).devices[0]), {
    vector_add: "wrong",
    fp32: "wrong",
  });
  assert.equal(machine.reached("nvrtc").length, 4, "a plain and a tuned program for each");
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

it("each NVRTC is tried until one compiles for the chip", async (t) => {
  const machine = jetson(t, { nvrtc: 5 });
  machine.install("root/usr/local/cuda-10.2/lib64/libnvrtc.so.10.2", {}, "cuda");
  const [device] = (await machine.survey("vector_add")).devices;
  assert.equal(statuses(device).vector_add, "wrong", "its idle kernel was launched");
  assert.ok(machine.reached("launch").length > 0);
});

const outcomes = {
  "an NVRTC too new for the chip": [{ nvrtc: 5 }, "skipped"],
  "a driver too old for the NVRTC": [{ build: 222 }, "skipped"],
  "a device that another program holds": [{ context: 46 }, "skipped"],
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

for (const [list, status] of [
  [100, "absent"],
  [34, "absent"],
  [803, "unusable"],
  ["crash", "failed"],
]) {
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
// CUDA 10.2 for PCs knows no Tegra. These two take every branch that a Nano (5.3) and a TX2 (6.2) take.
for (const capability of [52, 61]) {
  it(`a real NVRTC compiles every kernel for compute_${capability}`, { skip }, async (t) => {
    const machine = rig(t);
    mkdirSync(machine.path("ptx"));
    machine.install("lib/libcuda.so.1", { capability, ptx: machine.path("ptx") }, "cuda");
    machine.env.GPUCENSUS_NVRTC_LIBRARY = library;
    machine.env.LD_LIBRARY_PATH += `:${dirname(library)}`;
    const [device] = (await machine.report("run", "--api=cuda")).devices;
    const others = device.results
      .filter((one) => one.status !== "wrong")
      .map((one) => `${one.workload}: ${one.detail}`);
    assert.deepEqual(others, capability < 53 ? ["fp16: the device has no half precision"] : []);

    // NVRTC passes inline PTX on unread. Any ptxas holds it to the version and the target that the file names.
    await t.test(
      "and ptxas takes what it gives",
      { skip: spawnSync("ptxas", ["-V"]).error && "no ptxas" },
      async () => {
        const files = readdirSync(machine.path("ptx"));
        assert.ok(files.length >= device.results.length - 1);
        for (const file of files) {
          const { code, err } = await machine.start("ptxas", [
            "-arch=sm_75",
            "-O0",
            `ptx/${file}`,
            "-o",
            "kernel.cubin",
          ]);
          assert.equal(code, 0, err);
        }
      },
    );
  });
}

it("a suite's CUDA source is compiled and launched, even under a built-in kernel's name", { skip }, async (t) => {
  const machine = rig(t);
  mkdirSync(machine.path("ptx"));
  machine.install("lib/libcuda.so.1", { capability: 61, ptx: machine.path("ptx") }, "cuda");
  machine.env.GPUCENSUS_NVRTC_LIBRARY = library;
  machine.env.LD_LIBRARY_PATH += `:${dirname(library)}`;
  const suite = copyExample(machine);
  renameSync(machine.path("camera/nv21.cu"), machine.path("camera/copy.cu"));
  edit(machine, suite, "nv21.cu", "copy.cu");
  const [device] = (await machine.report("run", "--api=cuda", "--suite", suite)).devices;
  assert.deepEqual(statuses(device), { "camera/nv21_cuda": "wrong", "camera/softmax_cuda": "wrong" });
  assert.equal(readdirSync(machine.path("ptx")).length, 2);
});

it("devices beyond the 64 that a report holds are counted, and --device reaches them", async (t) => {
  const machine = jetson(t, { count: 70 });
  const report = await machine.report("info", "--api=cuda");
  assert.deepEqual([report.devices.length, runtime(report, "cuda").detail], [64, "6 more left out, since a report holds 64 devices"]);
  assert.equal((await machine.report("info", "--api=cuda", "--device=69")).devices.length, 1);
});
