// Made-up reports for tests.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

// Gives numbers from 0 to 1, the same ones for the same seed.
export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return Object.assign(next, { below, pick: (items) => items[below(items.length)] });
}

const listed = readFileSync(new URL("../../schema/workloads.def", import.meta.url), "utf8");
export const revisions = Object.fromEntries(
  [...listed.matchAll(/^WORKLOAD\((\w+), \w+, \w+, (\d+)/gm)].map(([, name, revision]) => [name, Number(revision)]),
);

export const core = { vector_add: 20, fp32: 500, median3: 900 };

// An outcome is a figure, a status, or a passed result's fields.
function result([workload, outcome]) {
  const fields = { number: { value: outcome }, string: { status: outcome } }[typeof outcome] ?? outcome;
  return { workload, revision: revisions[workload] ?? 1, status: "ok", ...fields };
}

export const device = ({ results = core, ...fields } = {}) => ({
  api: "opencl",
  name: "Mali-G610 r0p0",
  vendor: "ARM",
  type: "gpu",
  driver: "1.0",
  version: "3.0",
  memory_bytes: 8e9,
  extensions: ["cl_khr_fp16"],
  results: Object.entries(results).map(result),
  ...fields,
});

export const board = (model = "ROCK 5B") => ({ kind: "board", maker: "Radxa", model, os: "Debian", os_version: "12" });
export const computer = { kind: "computer", maker: "Dell", model: "Precision", os: "Debian", arch: "x86_64" };
export const phone = (fields) => ({
  kind: "phone",
  maker: "samsung",
  model: "SM-G991B",
  os: "Android",
  os_version: "13",
  os_build: "TP1A.1",
  ...fields,
});

let reportsMade = 0;

// Of one device with the given fields, unless `devices` lists them. Each is created a second after the one before.
export const report = ({ host = board(), tool = "gpucensus", runtime = "ok", devices, ...fields } = {}) => ({
  format: 2,
  id: randomUUID(),
  created: new Date(Date.UTC(2026, 0, 31, 12, 0, reportsMade++)).toISOString(),
  source: { tool },
  host,
  runtimes: [{ api: fields.api ?? "opencl", status: runtime }],
  devices: devices ?? (runtime === "ok" ? [device(fields)] : []),
});

// Draws on few enough models and drivers that reports meet, and disagree.
export function randomReport(random) {
  const { pick } = random;
  const outcome = (workload) => {
    const value = 100 + random.below(50);
    const figures = { value, noise: random() / 20, metrics: { frame_ms: 1000 / value } };
    const old = { value, revision: revisions[workload] + 1 };
    return pick([figures, figures, figures, figures, old, "wrong", "crashed", "unsupported", "skipped"]);
  };
  const workloads = ["vector_add", "fp32", "median3", "launch"].filter(() => random() < 0.8);
  const one = () =>
    device({
      name: pick(["Mali-G610 r0p0", "Mali-LODX", "QUALCOMM Adreno(TM)", "FD650"]),
      type: pick(["gpu", "gpu", "gpu", "gpu", "cpu"]),
      driver: pick(["1.9", "1.10"]),
      memory_bytes: pick([4e9, 8e9]),
      app_loadable: pick([true, true, false, null]),
      extensions: pick([["cl_khr_fp16"], ["cl_khr_fp16", "cl_khr_fp64"], null]),
      properties: { CL_DEVICE_LOCAL_MEM_SIZE: pick([16384, 32768]), CL_DEVICE_GLOBAL_MEM_SIZE: pick([4e9, 8e9]) },
      results: Object.fromEntries(workloads.map((workload) => [workload, outcome(workload)])),
      sustained: pick([null, null, { workload: "fp32", ratio: random(), curve: [{ seconds: 1, value: random() }] }]),
    });
  return report({
    host: pick([board(), computer, phone(), phone({ os_version: "14", os_build: "UP1A.1" })]),
    tool: pick(["gpucensus", "gpucensus", "gpucensus", "clinfo"]),
    ...pick([
      { runtime: pick(["absent", "failed"]) },
      { devices: [one(), one()] },
      ...Array(4).fill({ devices: [one()] }),
    ]),
  });
}
