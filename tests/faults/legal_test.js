// A driver that does only what the specification allows is accused of nothing.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { EMBEDDED, inexact, resultsOn } from "./compilers.js";
import { GPU, MiB, query, thorough } from "./rig.js";

const FLOAT_WORKLOADS = "convolve5,gaussian5,bilateral5,resize,harris,orb,segment_fit,math_accuracy";

function assertAllOk(results, lacking = []) {
  const others = results.filter((one) => one.status !== (lacking.includes(one.workload) ? "unsupported" : "ok"));
  assert.deepEqual(
    others.map((one) => `${one.workload} is ${one.status}: ${one.detail}`),
    [],
  );
}

describe("float functions that use their whole allowance", { concurrency: 2 }, () => {
  for (const [way, lean] of Object.entries({ upward: 1, downward: -1 })) {
    it(`${way} fail no workload that computes in floats`, async (t) => {
      const results = await resultsOn(t, inexact(lean), FLOAT_WORKLOADS);
      assertAllOk(results);
      assert.ok(results.at(-1).metrics.largest_ulp > 15.5, "the fake is more exact than it should be");
    });

    for (const [kind, type] of Object.entries({ CPU: {}, GPU: { ...GPU, kernel_group: 16 } })) {
      it(`${way} fail no workload at all in its shapes for a ${kind}`, thorough, async (t) => {
        assertAllOk(await resultsOn(t, { ...inexact(lean), ...type }), ["fp16", "subgroups"]);
      });
    }
  }
});

describe("optional features", { concurrency: 2 }, () => {
  const embedded = (extensions) => ({ ...EMBEDDED, [query.version]: "OpenCL 1.1", [query.extensions]: extensions });
  const without = (names) => ({ header: names.map((name) => `#undef atomic_${name}`).join("\n") });
  const extended = ["min", "max", "and", "or", "xor"];

  it("the base atomics are enough for every workload that uses atomics", async (t) => {
    const base = embedded("cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics");
    const results = await resultsOn(t, { ...base, ...without(extended) }, "histogram,fast9,image_compare,atomics");
    assertAllOk(results);
    assert.match(results.at(-1).detail, /not offered: the extended atomics/);
  });

  it("without any atomics those workloads are unsupported", async (t) => {
    const faults = { ...embedded("cl_khr_byte_addressable_store"), ...without([...extended, "add", "cmpxchg"]) };
    assertAllOk(await resultsOn(t, faults, "image_compare,atomics"), ["image_compare", "atomics"]);
  });

  it("a compiler that insists on the space in -D NAME builds the kernels", async (t) => {
    assertAllOk(await resultsOn(t, { spaced_defines: 1 }, "copy"));
  });

  it("a crash in the trial of unadvertised fp16 is no failure, and costs no other workload", async (t) => {
    const faults = { ...GPU, [query.extensions]: "cl_khr_byte_addressable_store", build: "crash", only: "cl_khr_fp16" };
    assertAllOk(await resultsOn(t, faults, "fp16,launch"), ["fp16"]);
  });

  for (const step of ["build", "kernel"]) {
    it(`CL_OUT_OF_RESOURCES at the step "${step}" is skipped, with that reason`, async (t) => {
      for (const { status, detail } of await resultsOn(t, { [step]: -5 }, "copy,stability")) {
        assert.equal(status, "skipped", detail);
        assert.match(detail, /CL_OUT_OF_RESOURCES/);
      }
    });
  }
});

describe("where mapping is refused", { concurrency: 2 }, () => {
  const refusals = {
    "with CL_MAP_FAILURE": { map: -12 },
    "with CL_INVALID_OPERATION": { map: -59 },
    "for large arrays alone": { largest_map: MiB / 2 },
  };
  for (const [way, faults] of Object.entries(refusals)) {
    it(`${way}, transfers and frames are timed from ordinary memory`, async (t) => {
      const results = await resultsOn(t, faults, "upload,download,erode3");
      assertAllOk(results);
      for (const { variant, metrics, detail } of results.slice(0, 2)) {
        assert.deepEqual([variant, metrics.pinned, metrics.mapped], ["pageable", undefined, undefined]);
        assert.match(detail, /refuses to map memory/);
        assert.doesNotMatch(detail, /zero-copy/);
      }
      assert.ok(results[2].metrics.frame_ms > 0);
    });
  }
});
