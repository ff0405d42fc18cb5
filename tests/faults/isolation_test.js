// Drivers that crash and hang cost no more than they must, and leave nothing behind.
import assert from "node:assert/strict";
import { hostname, userInfo } from "node:os";
import { before, describe, it } from "node:test";
import { GPU, IN_WRITE, MiB, USER, UUID, isRunning, query, rig, runtime, statuses, until } from "./rig.js";

const THREE = "copy,write,launch";
const allButWrite = (status) => ({ copy: "ok", write: status, launch: "ok" });
const assertAllGone = (machine) => until(() => !machine.reached().some(isRunning), "every worker ends");

// A healthy workload needs less once its kernel is in the driver's cache, even on a busy machine.
const TIMEOUT = "--timeout=6";

describe("a failing driver", { concurrency: 4 }, () => {
  before(async () => {
    const cleanups = [];
    await rig({ after: (cleanup) => cleanups.push(cleanup) }).survey({}, THREE);
    cleanups.forEach((cleanup) => cleanup());
  });

  for (const fault of ["hang", "crash", "exit"]) {
    it(`that does "${fault}" in enumeration costs that driver alone`, async (t) => {
      const machine = rig(t);
      machine.furnish({
        "/etc/OpenCL/vendors/bad.icd": machine.install("lib/libbad.so", { icd: 1, list: fault }),
        "/etc/OpenCL/vendors/good.icd": machine.install("lib/libgood.so", { icd: 1 }),
      });
      const outcome = await machine.run(["--api=opencl", "--only=launch", "--json", TIMEOUT]);
      if (fault === "hang") assert.match(outcome.err, /waiting on \S+libbad\.so/);
      const report = await machine.parse(outcome);
      assert.deepEqual(statuses(report.devices.find((one) => one.library === "libgood.so")), { launch: "ok" });
      assert.equal(runtime(report, "opencl").status, "ok");
      assert.match(runtime(report, "opencl").detail, /^libbad\.so: while listing devices/);
      await assertAllGone(machine);
    });
  }

  for (const step of ["build", "launch"]) {
    for (const [fault, status] of Object.entries({
      hang: "timeout",
      crash: "crashed",
      abort: "crashed",
      exit: "crashed",
    })) {
      it(`that does "${fault}" in one ${step} costs that workload alone, and is not retried`, async (t) => {
        const machine = rig(t);
        const device = await machine.survey({ [step]: fault, only: IN_WRITE }, THREE, TIMEOUT);
        assert.deepEqual(statuses(device), allButWrite(status));
        assert.equal(new Set(machine.reached("list")).size, 2);
        await assertAllGone(machine);
      });
    }
  }

  for (const step of ["context", "build", "launch"]) {
    it(`that hangs in every ${step} is given up after three time-outs`, async (t) => {
      const machine = rig(t);
      const device = await machine.survey({ [step]: "hang" }, "", "--timeout=1");
      const timeouts = device.results.filter((one) => one.status === "timeout");
      assert.ok(timeouts.length >= 2 && timeouts.length <= 3 && machine.reached("hanging").length <= 3);
      for (const { status, detail } of device.results.slice(timeouts.length)) {
        assert.deepEqual([status, detail], ["skipped", "not tried, since the driver hangs every time"]);
      }
      await assertAllGone(machine);
    });
  }

  for (const [kind, device, fault, status] of [
    ["CPU", {}, "crash", "crashed"],
    ["GPU", GPU, "crash", "crashed"],
    ["GPU", GPU, "hang", "timeout"],
  ]) {
    it(`that does "${fault}" when a tuned shape first runs on a ${kind} is \`${status}\``, async (t) => {
      const faults = { ...device, launch: fault, only: "SHAPE(16, 1)" };
      const [result] = (await rig(t).survey(faults, "vector_add", fault === "hang" ? "--timeout=15" : "--timeout=600")).results;
      assert.equal(result.status, status, result.detail);
      assert.match(result.detail, /^at a first launch, /);
    });
  }

  it("that crashes on releasing programs fails that check, and not the next device", async (t) => {
    const machine = rig(t);
    machine.drive({ release: "crash", pocl_devices: "basic basic" });
    const { devices } = await machine.report("run", "--api=opencl", "--only=launch");
    assert.deepEqual(devices.map(statuses), [{ launch: "ok" }, { launch: "ok" }]);
    assert.ok(devices[1].properties.CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE > 0);
    assert.equal(machine.reached("release").length, 1);
    const [{ status, detail }] = (await machine.survey({ release: "crash" }, "program_binary")).results;
    assert.equal(status, "crashed");
    assert.match(detail, /^while releasing a program, /);
  });

  it("that is the only one makes the runtime `failed`", async (t) => {
    const machine = rig(t);
    machine.drive({ list: "crash" });
    const report = await machine.report("run", "--api=opencl");
    assert.deepEqual(report.devices, []);
    assert.equal(runtime(report, "opencl").status, "failed");
    assert.match(runtime(report, "opencl").detail, /Segmentation fault/);
  });

  it("that cannot share a process with another runs beside it", async (t) => {
    const machine = rig(t);
    machine.furnish({
      "/etc/OpenCL/vendors/one.icd": machine.install("lib/libone.so", { icd: 1, alone: 1 }),
      "/etc/OpenCL/vendors/two.icd": machine.install("lib/libtwo.so", { icd: 1, alone: 1, pocl_devices: "basic" }),
    });
    const together = await machine.start("clinfo", ["-l"], {
      env: { ...machine.env, OCL_ICD_VENDORS: machine.path("root/etc/OpenCL/vendors") },
    });
    assert.notEqual(together.code, 0);
    const { devices } = await machine.report("run", "--api=opencl", "--only=launch");
    for (const library of ["libone.so", "libtwo.so"]) {
      assert.deepEqual(statuses(devices.find((one) => one.library === library)), { launch: "ok" });
    }
  });

  it("that refuses one program or one launch says why", async (t) => {
    const message = "warning: unused\terror: no registers left";
    const refused = await rig(t).survey({ build: -11, message, only: IN_WRITE }, THREE);
    assert.deepEqual(statuses(refused), allButWrite("compile_error"));
    assert.match(refused.results[1].detail, /no registers left/);
    const failed = await rig(t).survey({ launch: -59, only: IN_WRITE }, THREE);
    assert.deepEqual(statuses(failed), allButWrite("error"));
    assert.match(failed.results[1].detail, /CL_INVALID_OPERATION/);
  });

  it("leaves no worker when the probe itself is killed", async (t) => {
    const machine = rig(t);
    machine.drive({ launch: "hang" });
    const { pid, ended } = machine.launch(["run", "--api=opencl", "--only=launch"]);
    await until(() => machine.reached("hanging").length && machine.reached("child").length, "the driver hangs");
    process.kill(pid, "SIGKILL");
    await ended;
    await until(() => !isRunning(machine.reached("hanging")[0]), "the worker ends");
    process.kill(machine.reached("child")[0], "SIGKILL"); // the driver's own, which nobody is left to end
  });

  for (const signal of ["SIGINT", "SIGTERM"]) {
    it(`keeps the results so far on ${signal}`, async (t) => {
      const machine = rig(t);
      machine.drive({ launch: "hang", only: IN_WRITE });
      const { pid, ended } = machine.launch(["run", "--api=opencl", "--only", THREE, "--json", "-o", "kept.json"]);
      await until(() => machine.reached("hanging").length, "the driver hangs");
      process.kill(-pid, signal); // as a terminal does, to the whole group
      const [device] = (await machine.parse(await ended)).devices;
      assert.deepEqual(statuses(device), { copy: "ok", write: "skipped", launch: "skipped" });
      assert.match(device.results[1].detail, /interrupted/);
      assert.ok(machine.has("kept.json"));
      await assertAllGone(machine);
    });
  }

  it("whose compiler crashes while compiling ahead has no other workload blamed", async (t) => {
    const machine = rig(t);
    machine.env.GPUCENSUS_COMPILERS = "2";
    const card = { ...GPU, [query.memory]: 8192 * MiB, [query.allocation]: MiB, [query.unified]: 0, kernel_group: 8 };
    const device = await machine.survey(
      { ...card, build_ms: 100, build: "crash", only: IN_WRITE },
      "copy,read,write,strided,gather,launch",
    );
    assert.deepEqual(statuses(device), { ...allButWrite("crashed"), read: "ok", strided: "ok", gather: "ok" });
    assert.equal(new Set(machine.reached("list")).size, 4, "two workers in turn, and two compilers");
    await assertAllGone(machine);
  });

  it("is not compiled for ahead on a CPU", async (t) => {
    const machine = rig(t);
    machine.env.GPUCENSUS_COMPILERS = "2";
    await machine.survey(
      { [query.memory]: 8192 * MiB, build_ms: 100, work: "none" },
      "copy,read,write,strided,gather,launch",
    );
    assert.equal(new Set(machine.reached("build")).size, 6, "one worker after each wrong result, and no compiler");
  });

  // Every report of these tests is scanned. Here the driver does its best to be found out.
  for (const [where, fault] of Object.entries({
    "a build log": { build: -11 },
    "its last words": { launch: "abort" },
    enumeration: { list: "abort" },
  })) {
    it(`gives away no user, host, home or UUID in ${where}`, async (t) => {
      const machine = rig(t);
      const secrets = `${USER}@${hostname()} (${userInfo().username}) ${machine.folder}/a.cl GPU-${UUID}`;
      machine.drive({
        ...fault,
        message: `error: marker ${secrets} ${UUID.replaceAll("-", "")} 192.0.2.7`,
        [query.driver]: `1.0 built by ${secrets}`,
        [query.extensions]: "cl_khr_device_uuid",
        [query.uuid]: UUID,
      });
      const text = JSON.stringify(await machine.report("run", "--api=opencl", "--only=launch"));
      assert.match(text, /error: marker <user>@<host>/);
      assert.doesNotMatch(text, /192\.0\.2|_UUID_/);
    });
  }

  it("gives away no folder whose name has spaces", async (t) => {
    const machine = rig(t);
    machine.drive({ build: -11, message: "error: /media/Jane Q Doe/Jane sdk/a.h and /opt/Jane 2/b.h are missing" });
    const [{ detail }] = (await machine.report("run", "--api=opencl", "--only=launch")).devices[0].results;
    assert.equal(detail, "error: a.h and b.h are missing");
  });
});
