// Each correctness check catches the bugs that it is for, and passes what the specification allows.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { EMBEDDED, inexact, redefine, resultsOn, SUBGROUPS } from "./compilers.js";
import { query, rig } from "./rig.js";

const FLOAT_CONFIG = "u64:4123";
const IMAGE_SUPPORT = "u32:4118";
const ROUND_TO_ZERO = 8;

// PoCL's own function, which its header names through a macro.
const pocl = (name) => `_cl_${name}`;

const nearestForLinear = { replace: "| CLK_FILTER_LINEAR", with: "| CLK_FILTER_NEAREST" };
const truncatingStores = redefine(
  "vstore_half4(v, i, p)",
  "vstore_half4_rtz(v, i, p)",
  redefine("vstore_half(v, i, p)", "vstore_half_rtz(v, i, p)"),
);
const flushingLoads = redefine("vload_half(i, p)", `(fabs(${pocl("vload_half")}(i, p)) < 0x1p-14f ? 0 : ${pocl("vload_half")}(i, p))`);
const skipsAnItem = (name) => redefine(`${name}(p, v)`, `if (get_global_id(0) != 700) ${pocl(name)}(p, v)`);

// For each check: what the driver does, its faults, and the status and detail that follow.
const cases = {
  image_formats: [
    ["writes that are dropped", redefine("write_imagef(image, at, colour)", ""), "wrong", /^RGBA 8-bit: .* written/],
    [
      "float reads in half precision",
      redefine("read_imagef(i, s, at)", `as_float4(as_uint4(${pocl("read_imagef")}(i, s, at)) & 0xFFFFE000u)`),
      "wrong",
      /RGBA float: a channel read .*; right: RGBA half$/,
    ],
    ["a border that is not zero", { replace: "CLK_ADDRESS_CLAMP |", with: "CLK_ADDRESS_CLAMP_TO_EDGE |" }, "wrong", /read at -1,-1/],
    ["a linear filter that takes the nearest", nearestForLinear, "wrong", /RGBA float: a channel filtered/],
    ["the same where only bytes must be filtered", { ...nearestForLinear, ...EMBEDDED }, "wrong", /right: RGBA half, RGBA float, R float$/],
    ["no common format", { no_formats: 1 }, "unsupported", /none of the common formats/],
    ["no images", { [IMAGE_SUPPORT]: 0 }, "unsupported", /no images/],
  ],
  half_storage: [
    ["loads that flush denormals", flushingLoads, "wrong", /^vload_half of /],
    ["the same in the embedded profile", { ...flushingLoads, ...EMBEDDED }, "ok"],
    ["vector loads in reverse", redefine("vload_half4(i, p)", `${pocl("vload_half4")}(i, p).wzyx`), "wrong", /^vload_half4 /],
    ["stores that truncate", truncatingStores, "wrong", /^vstore_half of /],
    ["the same on a device that rounds to zero", { ...truncatingStores, ...EMBEDDED, [FLOAT_CONFIG]: ROUND_TO_ZERO }, "ok"],
  ],
  subgroups: [
    ["right subgroups", SUBGROUPS, "ok"],
    ["a shuffle that stays in its lane", redefine("sub_group_shuffle(v, lane)", "(v)", SUBGROUPS), "wrong", /^the shuffle/],
    ["a sum that misses a lane", redefine("sub_group_reduce_add(v)", "fake_sum(FAKE_LANES, 3)", SUBGROUPS), "wrong", /^sub_group_reduce_add/],
    ["subgroups without a shuffle", { ...SUBGROUPS, [query.extensions]: "cl_khr_subgroups" }, "ok", /not offered: shuffle/],
    ["subgroups that are advertised and missing", { [query.extensions]: "cl_khr_subgroups" }, "compile_error"],
  ],
  atomics: [
    ["one lost addition", skipsAnItem("atomic_add"), "wrong", /atomic_add in global memory/],
    ["a lost xor", skipsAnItem("atomic_xor"), "wrong", /atomic_xor in global memory/],
    ["an increment that gives the new value", redefine("atomic_inc(p)", `(${pocl("atomic_inc")}(p) + 1)`), "wrong", /^atomic_inc /],
    ["a compare-and-swap that always swaps", redefine("atomic_cmpxchg(p, old, v)", "atomic_xchg(p, v)"), "wrong", /^atomic_cmpxchg /],
    ["local cells that are not shared", { replace: "SHARED uint local_cells[CELLS];", with: "SHARED uint both[2][CELLS]; LOCAL uint* local_cells = both[LOCAL_X % 2];" }, "wrong", /in local memory/],
  ],
  math_accuracy: [
    ["an exp that is 4 ulp off", redefine("exp(x)", `as_float(as_uint(${pocl("exp")}(x)) + 4)`), "wrong", /^exp of .* 3 are allowed/],
    ["a sin without range reduction", redefine("sin(x)", `${pocl("sin")}(fmod(x, 6.2831855f))`), "wrong", /^sin of /],
    ["half an ulp beyond every limit", inexact(1, 0.5), "wrong", /^sqrt of /],
    ["a sqrt that only the embedded profile allows", { ...redefine("sqrt(x)", `as_float(as_uint(${pocl("sqrt")}(x)) + 3)`), ...EMBEDDED }, "ok"],
  ],
  program_binary: [
    ["a binary that is refused", { load_binary: -42 }, "error", /CL_INVALID_BINARY/],
    ["a binary whose kernel does nothing", { idle_in: "a binary" }, "wrong", /loaded from its binary/],
    ["a crash on releasing a loaded program", { release: "crash", only: "a binary" }, "crashed"],
    ["no binary", { no_binary: 1 }, "unsupported", /no binary/],
  ],
  stability: [
    ["one launch in 50 lost", { lose_every: 50 }, "wrong", /^20 of 1024 launches/],
    ["one launch in 1000 run twice", { repeat_every: 1000 }, "wrong", /^launch 1000 of 1024 /],
  ],
};

for (const [check, rows] of Object.entries(cases)) {
  describe(check, { concurrency: 2 }, () => {
    for (const [name, faults, status, detail] of rows) {
      it(`is ${status} with ${name}`, async (t) => {
        const [result] = await resultsOn(t, faults, check);
        assert.equal(result.status, status, result.detail);
        if (detail) assert.match(result.detail, detail);
      });
    }
  });
}

it("a sound driver passes every check, with a build time and no figure", async (t) => {
  const results = await resultsOn(t, SUBGROUPS, "correctness");
  assert.deepEqual(
    results.map((one) => [one.workload, one.status, one.value ?? null, one.metrics?.build_ms > 0]),
    Object.keys(cases).map((check) => [check, "ok", null, true]),
  );
});

it("an OpenCL 1.1 embedded device that refuses groups above 12 only at their launch passes too", async (t) => {
  const faults = {
    ...EMBEDDED,
    embedded: 1,
    [query.version]: "OpenCL 1.1",
    [query.extensions]: "cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics",
    launch_group: 12,
  };
  for (const { workload, status, detail } of await resultsOn(t, faults, "correctness"))
    assert.equal(status, workload === "subgroups" ? "unsupported" : "ok", `${workload}: ${detail}`);
});

it("native functions that are far off and flushed denormals are metrics, and no failure", async (t) => {
  const flushing = { replace: "APPLY(x * y)  //", with: "APPLY(0)  //" };
  const [{ status, metrics }] = await resultsOn(t, { ...redefine("native_exp(x)", "NAN"), ...flushing }, "math_accuracy");
  assert.deepEqual([status, metrics.denormals], ["ok", 0]);
  assert.ok(metrics.native_exp_ulp > 1e7 && metrics.native_divide_ulp < 3, JSON.stringify(metrics));
  assert.equal((await resultsOn(t, {}, "math_accuracy"))[0].metrics.denormals, 1);
});

it("a crash on releasing any program is one result, and costs neither a property nor a workload", async (t) => {
  const { results, properties } = await rig(t).survey({ release: "crash" }, "copy,program_binary,stability");
  assert.deepEqual(
    results.map((one) => one.status),
    ["ok", "crashed", "ok"],
  );
  assert.ok(properties.CL_MEM_OBJECT_IMAGE2D_READ_FORMATS.length > 0);
});

it("the profiles that name the checks refuse a driver that the released profile accepts", async (t) => {
  const verdicts = async (faults) => {
    const machine = rig(t);
    machine.drive(faults);
    const codes = [];
    for (const profile of ["opencl-image-pipeline", "opencl-image-pipeline-checked", "checked-driver"])
      codes.push((await machine.run(["check", "--profile", profile, "--require", "type=cpu"])).code);
    return codes;
  };
  assert.deepEqual(await verdicts({}), [0, 0, 0]);
  assert.deepEqual(await verdicts({ idle_in: "void paint(" }), [0, 1, 1]);
});
