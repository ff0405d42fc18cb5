// For each route, requests whose parameters keep changing.
import { makers, vendors } from "./synthetic.js";

const workloads = ["vector_add", "copy", "fp32", "launch", "erode3", "median3", "harris", "sha256"];
export const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`;

// Filtered and sorted, with a search half of the time.
export const listQuery = ({ pick, below }) => ({
  vendor: pick(vendors),
  support: pick(["verified", "verified", "partial"]),
  ...pick([{}, { q: pick(makers) }]),
  sort: pick(["vector_add", "fp32", "median3", "reports"]),
  limit: 40 + below(21),
});

const rules = ({ pick, below }) => [
  ["require", `fp32>=${below(200)}`],
  ["require", pick(["ext:cl_khr_fp64", `CL_DEVICE_LOCAL_MEM_SIZE>=${below(65536)}`, `median3.frame_ms<=${below(50)}`])],
];

// Each gives a path below /api/v1, which is also its page's. `held` has some of the registry's ids.
const twins = {
  list: (random) => withQuery("/devices", listQuery(random)),
  device: ({ pick }, held) => `/devices/${pick(held.devices)}`,
  check: (random) => withQuery("/check", rules(random)),
  features: ({ pick }) =>
    withQuery("/features", pick([{ type: "gpu" }, { vendor: pick(vendors) }, { q: pick(makers) }])),
  compare: ({ pick }, held) =>
    withQuery(
      "/compare",
      [1, 2, 3].map(() => ["id", pick(held.devices)]),
    ),
  ranking: ({ pick }) => withQuery(`/workloads/${pick(workloads)}`, { vendor: pick(vendors) }),
  workloads: () => "/workloads",
  regressions: ({ pick, below }) => withQuery("/regressions", { vendor: pick(vendors), limit: 40 + below(21) }),
  report: ({ pick }, held) => `/reports/${pick(held.reports)}`,
};

export const routes = Object.fromEntries(
  Object.entries(twins).flatMap(([name, path]) => [
    [`${name}, JSON`, (random, held) => `/api/v1${path(random, held)}`],
    [`${name}, HTML`, (random, held) => path(random, held).replace(/^\/devices\?/, "/?")],
  ]),
);

export const allowlistPath = (random) => withQuery("/api/v1/allowlist", rules(random));
