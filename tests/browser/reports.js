// Made-up reports, which between them reach every state that a page can show.
import { board, computer, phone, report } from "../server/reports.js";

export const markup = `"'><img src=x onerror=alert(1)></title></textarea>{{ 7 }}`;

const results = (speed, others) => ({
  vector_add: 20 * speed,
  fp32: 400 * speed,
  fp16: 800 * speed,
  launch: 90 / speed,
  median3: { value: 2000 * speed, metrics: { kernel_ms: 1 / speed, frame_ms: 6 / speed, reference_ms: 30 } },
  ...others,
});
const properties = { CL_DEVICE_LOCAL_MEM_SIZE: 32768, CL_DEVICE_IMAGE_SUPPORT: true };
const curve = [600, 590, 440, 372].map((value, i) => ({ seconds: 20 * i, value, temperature_c: 40 + 10 * i }));
const sustained = { workload: "fp32", unit: "GFLOP/s", ratio: 0.62, curve };

export const hostile = report({
  host: phone({ maker: markup, model: markup, soc: markup, os: markup, os_build: markup, power_mode: markup }),
  name: markup,
  vendor: markup,
  driver: markup,
  version: markup,
  extensions: [markup],
  properties: { [markup]: markup, CL_DEVICE_TYPE: [markup] },
  results: results(0.2, { fp16: { status: "compile_error", detail: markup, variant: markup } }),
  sustained: { ...sustained, unit: markup },
});

export const reports = [
  report({ host: board(), driver: "38.0", properties, results: results(1) }),
  report({ host: board(), driver: "44.0", properties, results: results(1, { median3: "wrong" }) }),
  report({ host: phone(), name: "Mali-G78 r1p1", app_loadable: true, properties, results: results(1.5), sustained }),
  report({
    host: phone({ maker: "OnePlus", model: "IN2023" }),
    name: "QUALCOMM Adreno(TM)",
    vendor: "QUALCOMM",
    extensions: [],
    properties: { ...properties, CL_DEVICE_VERSION: "OpenCL 2.0 Adreno(TM) 650" },
    results: results(0.5, { fp16: "unsupported" }),
  }),
  report({ host: phone({ maker: "Google", model: "Pixel 3a" }), runtime: "absent" }),
  report({ host: computer, api: "cuda", name: "NVIDIA T4", vendor: "NVIDIA", version: "7.5", results: results(12) }),
  report({ host: computer, name: "Ryzen 7 5800HS", vendor: "AMD", type: "cpu", results: {} }),
  hostile,
];
