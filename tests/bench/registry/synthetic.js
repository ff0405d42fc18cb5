// Made-up reports of full size: the real ones of the format fixture, with other names, drivers and figures,
// and with what the probe has gained since: its checks, and each workload's build time.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";

import { revisions, seeded } from "../../server/reports.js";

const real = (name) =>
  JSON.parse(readFileSync(new URL(`../../server/fixtures/format-1/${name}.json`, import.meta.url), "utf8"));
const templates = { opencl: real("pocl"), cuda: real("cuda") };

export const makers = ["Samsung", "Xiaomi", "Oppo", "Vivo", "Motorola", "Google", "Honor", "Radxa", "Khadas"];
const families = [
  { api: "opencl", vendor: "Qualcomm", prefix: "Adreno (TM) " },
  { api: "opencl", vendor: "Arm", prefix: "Mali-G" },
  { api: "opencl", vendor: "Imagination", prefix: "PowerVR GE" },
  { api: "opencl", vendor: "AMD", prefix: "AMD Radeon RX ", desktop: true },
  { api: "cuda", vendor: "NVIDIA", prefix: "NVIDIA GeForce RTX ", desktop: true },
];
export const vendors = families.map((family) => family.vendor);
const chipsPerFamily = 60;
export const driversPerDevice = 4;

// What the device of this number is, in every report on it.
function modelOf(number) {
  const random = seeded(number * 7919);
  const family = families[random.pick([0, 0, 0, 0, 1, 1, 1, 2, 3, 4])];
  const chip = random.below(chipsPerFamily);
  const host = family.desktop
    ? { kind: "computer", os: "Ubuntu", os_version: "24.04", arch: "x86_64" }
    : {
        kind: "phone",
        maker: random.pick(makers),
        model: `M${number}`,
        soc: `S${chip}`,
        os: "Android",
        arch: "aarch64",
      };
  return {
    ...family,
    chip,
    host,
    name: family.prefix + (family.desktop ? number : 500 + chip),
    speed: (1 + chip) * (0.5 + random()) * 0.002,
    memory: (2 + random.below(14)) * 2 ** 30,
    firstDriver: random.below(6),
  };
}

const rounded = (value) => Number(value.toPrecision(5));

function measured(result, speed, random) {
  const { workload, unit } = result;
  const same = { workload, unit, revision: revisions[workload] };
  if (result.status !== "ok") return { ...result, ...same };
  if (random() < 0.002) return { ...same, status: "wrong", detail: `item ${random.below(1e6)} differs` };
  const vary = (value, slower) => rounded(value * (slower ? 1 / speed : speed) * (0.97 + 0.06 * random()));
  const metrics = { build_ms: vary(1, true) };
  for (const name in result.metrics) metrics[name] = vary(result.metrics[name], name.endsWith("_ms"));
  const figure = { value: vary(result.value, unit === "us"), noise: rounded(random() / 30) };
  return { ...result, ...same, ...figure, metrics, sizing: "fitted" };
}

// As the probe would send it.
export function syntheticReport(number, random, release = random.below(driversPerDevice)) {
  const { api, vendor, name, host, chip, speed, memory, firstDriver, desktop } = modelOf(number);
  const template = templates[api];
  const [device] = template.devices;
  const driver = `${20 + firstDriver + release}.1`;
  const memory_bytes = memory - 4096 * random.below(1000);
  const own = api === "opencl" && {
    CL_PLATFORM_NAME: vendor,
    CL_DEVICE_NAME: name,
    CL_DRIVER_VERSION: driver,
    CL_DEVICE_GLOBAL_MEM_SIZE: memory_bytes,
    CL_DEVICE_LOCAL_MEM_SIZE: 16384 << (chip % 3),
  };
  const checks = Object.keys(revisions)
    .filter((workload) => !device.results.some((result) => result.workload === workload))
    .map((workload) => ({ workload, revision: revisions[workload], status: "ok", metrics: { build_ms: 90 } }));
  return JSON.stringify({
    ...template,
    format: 2,
    id: randomUUID(),
    host: desktop ? host : { ...host, os_version: `${11 + release}`, os_build: `B${release}/${number}` },
    devices: [
      {
        ...device,
        ...{
          name,
          vendor,
          driver,
          memory_bytes,
          type: "gpu",
          library: "",
          app_loadable: desktop ? null : chip % 5 > 0,
        },
        extensions: device.extensions?.filter((_, i) => (chip + i) % 7 > 0),
        properties: { ...device.properties, ...own },
        results: [...device.results.map((result) => measured(result, speed, random)), ...checks],
      },
    ],
  });
}

// The lines of an export with reports `from` up to `to`, each from a submitter of its own.
export function* exportLines(from, to, reportOf) {
  yield `${JSON.stringify({ gpucensus_export: 1, address_key: "bench", tokens: [], hidden: [], blocked: [] })}\n`;
  for (let i = from; i < to; ++i) {
    const item = { received: 1.7e9 + i, submitter: `address:${i}`, delete_hash: "0".repeat(64), report: reportOf(i) };
    yield `${JSON.stringify(item)}\n`;
  }
  yield `{"end":${to - from}}\n`;
}
