// A made-up machine for one test: fake drivers, a root folder, and a probe whose every report is validated
// and scanned for private words.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kernelCache, probe, sandbox } from "../commands/sandbox.js";
import { schemaFault } from "../schema/report_schema.js";

export const USER = "someuser";
export const UUID = "0badc0de-1234-4abc-8def-0123456789ab";
export const MiB = 2 ** 20;
export const IN_WRITE = "made from a hash of its place"; // a comment in the source of the `write` kernel

// Tests that take minutes.
export const thorough = { skip: !process.env.GPUCENSUS_THOROUGH && "set GPUCENSUS_THOROUGH=1 to run it" };

// The keys under which the fake OpenCL library takes answers to device queries.
export const query = {
  type: "u64:4096",
  units: "u32:4098",
  group: "u64:4100",
  clock: "u32:4108",
  allocation: "u64:4112",
  memory: "u64:4127",
  name: "text:4139",
  vendor: "text:4140",
  driver: "text:4141",
  profile: "text:4142",
  version: "text:4143",
  extensions: "text:4144",
  unified: "u32:4149",
  uuid: "text:4202",
};
export const GPU = { [query.type]: 4 };

export const statuses = (device) => Object.fromEntries(device.results.map((one) => [one.workload, one.status]));
export const runtime = (report, api) => report.runtimes.find((one) => one.api === api);

export function isRunning(pid) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export async function until(holds, what) {
  for (const start = Date.now(); !holds(); await sleep(20)) assert.ok(Date.now() - start < 60_000, `never: ${what}`);
}

export function assertTrueAndPrivate(report, home) {
  assert.equal(schemaFault(report), "");
  const text = JSON.stringify({ ...report, id: "" });
  // A machine may be called after its distribution, and an account "user": a report does hold those words.
  const names = [USER, userInfo().username, hostname()].filter((name) => !/^(debian|ubuntu|linux|user)$/i.test(name));
  const words = new Set(text.split(/[^\w.-]+/));
  for (const name of names) assert.ok(!words.has(name), `the report names ${name}`);
  for (const secret of [home, `${homedir()}/`, UUID, UUID.replaceAll("-", "")]) {
    assert.ok(!text.includes(secret), `the report holds ${secret}`);
  }
  for (const result of report.devices.flatMap((device) => device.results)) {
    const hasFigure = result.status === "ok" && Boolean(result.unit);
    assert.equal(typeof result.value === "number", hasFigure, `${result.workload} and its figure`);
  }
}

export function rig(t) {
  const box = sandbox(t);
  const path = (name) => join(box.folder, name);
  const put = (name, content, mode) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content, { mode });
    return path(name);
  };
  const log = put("driver.log", "");
  const env = {
    USER,
    GPUCENSUS_ROOT: path("root"),
    LD_LIBRARY_PATH: path("lib"),
    POCL_CACHE_DIR: kernelCache,
  };

  // Installs a fake library. tests/fakes lists the faults, and Buffer values stay as they are.
  const install = (name, faults = {}, kind = "opencl") => {
    const lines = Object.entries({ log, ...faults }).flatMap(([key, value]) => [
      `${key}=`,
      Buffer.isBuffer(value) ? value : `${value}`,
      "\n",
    ]);
    put(`${name}.faults`, Buffer.concat(lines.map((part) => Buffer.from(part))));
    copyFileSync(resolve(process.argv[3], `libfake_${kind}.so`), path(name));
    return path(name);
  };

  // Makes a fake the only OpenCL driver. Its memory is small, which keeps a run short.
  const drive = (faults) => {
    env.GPUCENSUS_OPENCL_LIBRARY = install("lib/libfake.so", { [query.memory]: 128 * MiB, ...faults });
  };

  const run = (args) => box.run(args, { env });
  const parse = async ({ code, out, err }) => {
    assert.equal(code, 0, err);
    const report = JSON.parse(out);
    assertTrueAndPrivate(report, box.folder);
    assert.equal((await box.run(["show", "-"], { input: out })).code, 0, "the registry's reader refuses it");
    return report;
  };
  const report = async (...args) => parse(await run([...args, "--json"]));

  // Gives the process at once, and what it came to later.
  const launch = (args) => {
    const child = spawn(probe, args, {
      cwd: box.folder,
      env: { PATH: process.env.PATH, HOME: box.folder, ...env },
      detached: true,
    });
    const seen = { out: "", err: "" };
    for (const name of ["out", "err"])
      child[`std${name}`].setEncoding("utf8").on("data", (text) => (seen[name] += text));
    t.after(() => child.kill("SIGKILL"));
    return { pid: child.pid, seen, ended: new Promise((done) => child.on("close", (code) => done({ code, ...seen }))) };
  };

  // The process of each time that a fake reached this step, or any step.
  const reached = (step) =>
    [...readFileSync(log, "utf8").matchAll(/^(\d+) (.*)$/gm)]
      .filter((line) => !step || line[2] === step)
      .map((line) => Number(line[1]));

  return {
    ...box,
    env,
    path,
    put,
    install,
    drive,
    run,
    parse,
    report,
    launch,
    reached,
    has: (name) => existsSync(path(name)),
    // Files of the machine, by their absolute paths.
    furnish: (files) => Object.entries(files).forEach(([name, content]) => put(`root${name}`, content)),
    // The one device's entry after these workloads, or all, on a driver with these faults.
    survey: async (faults, only, ...args) => {
      drive(faults);
      const { devices } = await report("run", "--api=opencl", ...(only ? ["--only", only] : []), ...args);
      assert.equal(devices.length, 1);
      return devices[0];
    },
  };
}
