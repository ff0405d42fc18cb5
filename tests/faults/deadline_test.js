// A hang is a result. A slow compiler, a short limit, a busy machine and a suspend are not held against a driver.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { probe } from "../commands/sandbox.js";
import { GPU, IN_WRITE, rig, runtime, statuses, until } from "./rig.js";

describe("time limits", { concurrency: 4 }, () => {
  // With these kernels in the driver's cache, a healthy workload is well within the limits below.
  before(async () => {
    const cleanups = [];
    await rig({ after: (cleanup) => cleanups.push(cleanup) }).survey({}, "write,launch");
    cleanups.forEach((cleanup) => cleanup());
  });

  it("a build may take longer than --timeout", async (t) => {
    assert.deepEqual(statuses(await rig(t).survey({ build_ms: 11000 }, "launch", "--timeout=10")), { launch: "ok" });
  });

  for (const workload of ["launch", "atomics"]) {
    for (const [kind, device, seconds] of [["CPU", {}, 25], ["GPU", GPU, 5]]) {
      it(`the first launch of \`${workload}\` on a ${kind} may take ${seconds} s under --timeout=5`, async (t) => {
        const [result] = (await rig(t).survey({ ...device, launch: "hang" }, workload, "--timeout=5")).results;
        assert.deepEqual([result.status, result.detail], ["timeout", `at a first launch, no answer in ${seconds} s`]);
      });
    }
  }

  it("a compiler that hangs is a timeout, which records the --timeout in force", async (t) => {
    const [result] = (await rig(t).survey({ build: "hang", only: IN_WRITE }, "write", "--timeout=6")).results;
    assert.deepEqual(
      [result.status, result.timeout_s, result.detail, result.disturbed ?? false],
      ["timeout", 6, "while compiling, no answer in 30 s", false],
    );
  });

  it("a failure or a timeout at --size says so, only where the size applies", async (t) => {
    const sizings = async (fault, ...args) => {
      const { results } = await rig(t).survey(fault, "launch,erode3,harris", "--size=64x48", ...args);
      return results.map((one) => `${one.status} ${one.sizing ?? "fitted"}`);
    };
    assert.deepEqual(await sizings({ build: "crash" }), ["crashed fitted", "crashed chosen", "crashed chosen"]);
    assert.deepEqual(await sizings({ context: "hang" }, "--timeout=8"), ["timeout fitted", "timeout chosen", "skipped chosen"]);
  });

  it("a driver that does not list its devices within a short --timeout is unusable, not failed", async (t) => {
    const machine = rig(t);
    machine.drive({ list: "hang" });
    assert.equal(runtime(await machine.report("info", "--api=opencl", "--timeout=1"), "opencl").status, "unusable");
  });

  it("a timeout of a worker that had to share its core is disturbed", async (t) => {
    const machine = rig(t);
    machine.drive({ launch: "spin" });
    const core = /Cpus_allowed_list:\s+(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
    const rival = spawn("taskset", ["-c", core, "sh", "-c", "while :; do :; done"]);
    t.after(() => rival.kill());
    const words = ["-c", core, probe, "--api=opencl", "--only=launch", "--timeout=2", "--json"];
    const [result] = (await machine.parse(await machine.start("taskset", words, { env: machine.env }))).devices[0].results;
    assert.deepEqual([result.status, result.disturbed], ["timeout", true]);
  });

  // To the probe, being stopped looks the same as a suspend.
  for (const [name, signal, workers] of [
    ["a pause longer than --timeout costs nothing", 0, 1],
    ["a workload whose worker dies during a pause is run again", "SIGTERM", 2],
  ]) {
    it(name, async (t) => {
      const machine = rig(t);
      machine.drive({ launch_ms: 20 });
      const { pid, ended } = machine.launch(["--api=opencl", "--only=write", "--timeout=8", "--json"]);
      await until(() => machine.reached("launch").length, "it is at work");
      const [worker] = machine.reached("launch");
      for (const one of [pid, worker]) process.kill(one, "SIGSTOP");
      await sleep(9000);
      process.kill(worker, signal);
      for (const one of [worker, pid]) process.kill(one, "SIGCONT");
      assert.deepEqual(statuses((await machine.parse(await ended)).devices[0]), { write: "ok" });
      assert.equal(new Set(machine.reached("list")).size, workers);
    });
  }
});
