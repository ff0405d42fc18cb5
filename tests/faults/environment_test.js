// A fault of the user's set-up is worked around or named, and is never held against the driver.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { describe, it } from "node:test";
import { probe } from "../commands/sandbox.js";
import { rig, runtime, statuses } from "./rig.js";

const SURVEY = ["run", "--api=opencl", "--only=launch", "--json"];
const DOCTOR = ["doctor", "--api=opencl"];

// Real PoCL with an empty cache in its home. `setup` is a shell command that runs before the probe.
function freshAccount(t, setup, wrapper = []) {
  const machine = rig(t);
  for (const folder of ["home", "root/tmp"]) mkdirSync(machine.path(folder), { recursive: true });
  machine.furnish({ "/usr/bin/ld": "" });
  Object.assign(machine.env, {
    GPUCENSUS_OPENCL_LIBRARY: "libpocl.so.2",
    HOME: machine.path("home"),
    POCL_CACHE_DIR: undefined,
  });
  const run = (args) =>
    machine.start("env", [...wrapper, "sh", "-c", `${setup} && exec "$@"`, "sh", probe, ...args], { env: machine.env });
  return {
    ...machine,
    survey: async () => machine.parse(await run(SURVEY)),
    doctor: async () => (await run(DOCTOR)).out,
  };
}

const OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"];
const cannotMount =
  spawnSync("env", [...OWN_MOUNTS, "mount", "-t", "tmpfs", "none", "/tmp"]).status !== 0 &&
  "this account may not make a mount namespace";
const mountHome = (options) => `mount -t tmpfs -o ${options} none "$HOME"`;

describe("a set-up that PoCL cannot work in", { concurrency: 2 }, () => {
  const faults = {
    "no PATH": ["unset PATH", /PATH does not lead to the linker/],
    "a PATH without the linker": ["PATH=/nowhere", /PATH does not lead to the linker/],
    "a home that cannot be made": ["HOME=/dev/null/home", /pocl\/kcache, cannot be written/],
    "an unwritable cache": ["export POCL_CACHE_DIR=/proc/cache", /cannot be written.*\n +unset POCL_CACHE_DIR/],
    "a read-only home": [mountHome("ro"), /cannot be written \(Read-only file system\)/, OWN_MOUNTS],
    "a noexec home": [mountHome("noexec"), /is mounted noexec/, OWN_MOUNTS],
    "a full home": [mountHome("size=64k"), /is on a disk that is full/, OWN_MOUNTS],
  };
  for (const [name, [setup, advice, wrapper]] of Object.entries(faults)) {
    it(`is worked around where there is ${name}, and doctor names it`, { skip: wrapper && cannotMount }, async (t) => {
      const machine = freshAccount(t, setup, wrapper);
      assert.deepEqual(statuses((await machine.survey()).devices[0]), { launch: "ok" });
      assert.match(await machine.doctor(), advice);
      assert.deepEqual(readdirSync(machine.path("root/tmp")), []);
    });
  }

  it("makes the runtime unusable where no folder at all can hold its cache", async (t) => {
    const machine = freshAccount(t, "HOME=/dev/null/home && rm -rf root/tmp");
    const { status, detail } = runtime(await machine.survey(), "opencl");
    assert.equal(status, "unusable");
    assert.match(detail, /folder for compiled kernels cannot be written/);
    assert.match(await machine.doctor(), /no folder for compiled kernels/);
  });

  it("skips the workload where the only cache is noexec", { skip: cannotMount }, async (t) => {
    const machine = freshAccount(t, `${mountHome("noexec")} && rm -rf root/tmp`, OWN_MOUNTS);
    const [{ status, detail }] = (await machine.survey()).devices[0].results;
    assert.equal(status, "skipped");
    assert.match(detail, /^the folder for compiled kernels is mounted noexec: /);
  });

  // Which step fails under each limit depends on the machine.
  for (const limit of ["-v 150000", "-v 300000", "-v 400000", "-f 8", "-f 100", "-f 2000"]) {
    it(`is neither a failure nor "no OpenCL" under ulimit ${limit}`, async (t) => {
      const machine = freshAccount(t, `ulimit ${limit} && set -- "$@" --timeout=4`);
      const report = await machine.survey();
      const { status, detail } = report.devices[0]?.results[0] ?? runtime(report, "opencl");
      assert.match(status, /^(ok|skipped|unusable)$/, detail);
      if (status !== "ok") assert.match(detail, /`ulimit -[vf]` allows only|out of memory/);
    });
  }
});

describe("a driver's failure", { concurrency: 2 }, () => {
  const withLimit = (machine, size, args, option = "v") =>
    machine.start("sh", ["-c", `ulimit -${option} ${size} && exec "$@"`, "sh", probe, ...args], { env: machine.env });

  it("is skipped under a low ulimit -v, which doctor names, and counts under a high one", async (t) => {
    const machine = rig(t);
    machine.drive({ build: "crash" });
    const outcome = async (kibibytes) => statuses((await machine.parse(await withLimit(machine, kibibytes, SURVEY))).devices[0]);
    assert.deepEqual(await outcome(2 ** 21), { launch: "skipped" });
    assert.deepEqual(await outcome(2 ** 30), { launch: "crashed" });
    const { out } = await withLimit(machine, 2 ** 21, DOCTOR);
    assert.match(out, /`ulimit -v` allows only 2097152 KiB, which may be too little/);
    assert.doesNotMatch(out, /Update its driver/);
  });

  for (const [fault, status] of [
    [{ build: "crash" }, "crashed"],
    [{ build: -11, message: "error: expected ';'" }, "compile_error"],
    [{ build: -11, message: "error: cannot write: File too large" }, "skipped"],
  ]) {
    it(`is ${status} under a low ulimit -f, where the compiler says "${fault.message ?? "nothing"}"`, async (t) => {
      const machine = rig(t);
      machine.drive(fault);
      assert.deepEqual(statuses((await machine.parse(await withLimit(machine, 2 ** 15, SURVEY, "f"))).devices[0]), { launch: status });
    });
  }

  it("through CUDA is not put down to the lack of a folder for PoCL's cache", async (t) => {
    const machine = rig(t);
    for (const library of ["libcuda.so.1", "libnvrtc.so"]) machine.install(`lib/${library}`, { build: "crash" }, "cuda");
    machine.env.POCL_CACHE_DIR = "/dev/null/cache";
    assert.deepEqual(statuses((await machine.report("run", "--api=cuda", "--only=launch")).devices[0]), { launch: "crashed" });
  });

  it("to find a device is unusable under any ulimit -v, since a GPU's driver reserves much", async (t) => {
    const machine = rig(t);
    machine.drive({ list: -1001 });
    assert.equal(runtime(await machine.parse(await withLimit(machine, 2 ** 25, SURVEY)), "opencl").status, "unusable");
    assert.match((await withLimit(machine, 2 ** 25, DOCTOR)).out, /What to do\n +`ulimit -v` allows only 33554432 KiB/);
  });

  it("is still wrong output under a low ulimit -v", async (t) => {
    const machine = rig(t);
    machine.drive({ work: "none" });
    assert.deepEqual(statuses((await machine.parse(await withLimit(machine, 2 ** 21, SURVEY))).devices[0]), { launch: "wrong" });
  });

  for (const fault of [{ build: "exit" }, { build: -11 }]) {
    it(`is skipped where a disk fills up and the compiler's answer is ${fault.build}`, async (t) => {
      const message = "error: IO failure on output stream: No space left on device";
      assert.deepEqual(statuses(await rig(t).survey({ ...fault, message }, "launch")), { launch: "skipped" });
    });
  }

  it("to link is skipped only where the linker is not installed", async (t) => {
    const machine = rig(t);
    const fault = { launch: "abort", message: "Final linking of kernel launch failed." };
    assert.deepEqual(statuses(await machine.survey(fault, "launch")), { launch: "crashed" });
    machine.env.PATH = machine.path("none");
    assert.deepEqual(statuses(await machine.survey(fault, "launch")), { launch: "skipped" });
    assert.match((await machine.run(DOCTOR)).out, /sudo apt install binutils/);
  });
});
