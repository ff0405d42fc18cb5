// Drivers that lie about their work, their time, their memory and themselves get a true report.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { probe } from "../commands/sandbox.js";
import { GPU, MiB, query, rig, runtime, statuses } from "./rig.js";

const SOME = "vector_add,fp32,launch,median3,histogram";
const KERNEL_FREE = ["upload", "download"];

function assertAllWrong(device) {
  const others = device.results.filter(({ workload, status }) =>
    ["fp16", "subgroups"].includes(workload)
      ? !/wrong|unsupported/.test(status)
      : status !== (KERNEL_FREE.includes(workload) ? "ok" : "wrong"),
  );
  assert.deepEqual(
    others.map((one) => `${one.workload} is ${one.status}: ${one.detail}`),
    [],
  );
}

describe("false success", { concurrency: 2 }, () => {
  it("kernels that do nothing are wrong in every workload", async (t) => {
    assertAllWrong(await rig(t).survey({ work: "none" }));
  });

  it("launches that run half of their groups are wrong in every workload", async (t) => {
    assertAllWrong(await rig(t).survey({ work: "half" }));
  });

  it("a GPU that is reset after the first checks is wrong", async (t) => {
    assertAllWrong(await rig(t).survey({ work: 8 }, SOME));
  });

  it("a kernel that subtracts for an addition is wrong, has no figure, and costs no other", async (t) => {
    const device = await rig(t).survey({ replace: "a[i] + b[i]", with: "a[i] - b[i]" }, "vector_add,copy");
    assert.deepEqual(statuses(device), { vector_add: "wrong", copy: "ok" });
    assert.equal(device.results[0].value ?? null, null);
    assert.match(device.results[0].detail, /^element \d+ of \d+ is /);
  });

  it("a width that is wrong only at the timed size is wrong, though another width is faster", async (t) => {
    const compiler = { replace: "if (i < count)", with: "if (i < count - (lanes == 1 && count > 200000))" };
    assert.deepEqual(statuses(await rig(t).survey(compiler, "vector_add")), { vector_add: "wrong" });
  });

  it("an fp32 kernel that runs half its iterations is wrong, and the table shows no figure", async (t) => {
    const machine = rig(t);
    const device = await machine.survey({ replace: "pass < rounds", with: "2 * pass < rounds" }, "fp32");
    assert.deepEqual(statuses(device), { fp32: "wrong" });
    const { out } = await machine.run(["--api=opencl", "--only=fp32"]);
    assert.match(out, /fp32 +wrong/);
    assert.doesNotMatch(out, /GFLOP/);
  });
});

describe("false timers", () => {
  const timers = {
    "42 times too fast": { timer: 42 },
    "42 times too short": { timer: 1 / 42 },
    "ending before it starts": { timer: -1 },
    "that is refused": { no_profiling: 1 },
  };
  for (const [name, fault] of Object.entries(timers)) {
    // Each launch sleeps, so its least time is known however busy the machine is.
    it(`a timer ${name} changes no figure`, async (t) => {
      const { results } = await rig(t).survey({ ...fault, launch_ms: 30 }, "fp32");
      const [{ status, timer, size, value }] = results;
      assert.deepEqual([status, timer], ["ok", "host"]);
      const milliseconds = (Number.parseInt(size) * 4096) / value / 1e6;
      assert.ok(milliseconds > 29.9 && milliseconds < 300, `${milliseconds} ms for a launch of 30 ms and a little`);
    });
  }
});

it("a clFinish that does not wait gives no figure beyond what the cores can do", async (t) => {
  const { results, compute_units: cores } = await rig(t).survey({ early_finish: 1 }, "fp32");
  assert.equal(results[0].status, "ok", results[0].detail);
  assert.ok(results[0].value < 400 * cores, `${results[0].value} GFLOP/s`); // 64 operations a cycle at 6 GHz
});

it("a device that another program holds is skipped, not failed", async (t) => {
  const [{ status, detail }] = (await rig(t).survey({ context: -2 }, "copy")).results;
  assert.equal(status, "skipped");
  assert.match(detail, /CL_DEVICE_NOT_AVAILABLE/);
});

describe("running out of memory", { concurrency: 2 }, () => {
  const ways = ["allocation", "late_allocation", "launch_allocation", "silent_allocation"];
  for (const way of ways) {
    it(`by ${way} makes a problem smaller`, async (t) => {
      const device = await rig(t).survey({ [way]: MiB }, "vector_add,median3");
      assert.deepEqual(statuses(device), { vector_add: "ok", median3: "ok" });
      assert.match(device.results[0].detail, /shortened/);
    });
  }

  const faults = {
    ...Object.fromEntries(ways.map((way) => [way, { [way]: 1000 }])),
    "the kernel's killer": { launch: "kill" },
    "an abort in the compiler": { build: "abort", message: "LLVM ERROR: out of memory" },
    "a build log": { build: -11, message: "error: Cannot allocate memory" },
    CL_OUT_OF_HOST_MEMORY: { context: -6 },
  };
  for (const [way, fault] of Object.entries(faults)) {
    it(`by ${way}, where nothing fits, is skipped with the reason`, async (t) => {
      for (const { status, detail } of (await rig(t).survey(fault, "vector_add,median3")).results) {
        assert.equal(status, "skipped", detail);
        assert.match(detail, /^out of memory/);
      }
    });
  }

  it("under a limit of the operating system's is never wrong", async (t) => {
    const machine = rig(t);
    machine.drive({ [query.memory]: 32768 * MiB });
    const limited = [
      "-c",
      'ulimit -d 200000 && exec "$@"',
      "sh",
      probe,
      "--api=opencl",
      "--only=vector_add,upload",
      "--json",
    ];
    const report = await machine.parse(await machine.start("sh", limited, { env: machine.env }));
    for (const { status, detail } of report.devices[0].results) assert.match(status, /^(ok|skipped)$/, detail);
  });
});

describe("odd answers", { concurrency: 2 }, () => {
  it("placeholders stay in the properties and out of the summary", async (t) => {
    for (const clock of [0, 1, 5]) {
      const device = await rig(t).survey({ [query.clock]: clock, [query.units]: 9999 }, "fp32");
      assert.deepEqual([device.clock_mhz ?? null, device.compute_units ?? null], [null, null]);
      assert.equal(device.properties.CL_DEVICE_MAX_CLOCK_FREQUENCY, clock);
      assert.equal(device.properties.CL_DEVICE_MAX_COMPUTE_UNITS, 9999);
      assert.deepEqual(statuses(device), { fp32: "ok" });
    }
  });

  it("a failed query costs one property", async (t) => {
    const { properties } = await rig(t).survey(
      { [query.extensions]: "cl_nv_device_attribute_query", "fails:4140": 1 },
      "launch",
    );
    assert.equal(properties.CL_DEVICE_WARP_SIZE_NV, null);
    assert.equal(properties.CL_DEVICE_VENDOR, null);
    assert.ok(properties.CL_DEVICE_LOCAL_MEM_SIZE > 0);
  });

  it("a name is the driver's own, and the model in a version string is kept", async (t) => {
    const version = "OpenCL 2.0 Adreno(TM) 640";
    const device = await rig(t).survey({ [query.name]: "QUALCOMM Adreno(TM)", [query.version]: version }, "launch");
    assert.deepEqual([device.name, device.version], ["QUALCOMM Adreno(TM)", "2.0"]);
    assert.equal(device.properties.CL_DEVICE_VERSION, version);
  });

  it("padding, NUL bytes, invalid UTF-8, escapes and a banner spoil neither JSON nor the terminal", async (t) => {
    const machine = rig(t);
    const faults = {
      banner: "arm_release_ver: g13p0-01eac0",
      [query.name]: "   Mali-LODX  \0left over",
      [query.vendor]: Buffer.from("A\xFF\xC0RM\x1B[2J", "latin1"),
      [query.driver]: "9".repeat(100_000),
    };
    const device = await machine.survey(faults, "launch");
    assert.equal(device.name, "Mali-LODX");
    assert.match(device.vendor, /^A\uFFFD+RM/);
    const { out, err } = await machine.run(["info", "--api=opencl"]);
    assert.match(out, /Mali-LODX/);
    assert.ok(!(out + err).includes("\x1B") && !(out + err).includes("arm_release_ver"));
  });

  it("a driver that sets a decimal-comma locale changes no number", async (t) => {
    const machine = rig(t);
    machine.env.LOCPATH = machine.folder;
    const made = await machine.start("localedef", ["-i", "de_DE", "-f", "ISO-8859-1", machine.path("comma")]);
    assert.equal(made.code, 0, made.err);
    const device = await machine.survey({ locale: "comma" }, "fp32,convolve5", "--sustain=0.25");
    assert.deepEqual(statuses(device), { fp32: "ok", convolve5: "ok" });
    const figures = [...device.results, ...device.sustained.curve].map((one) => one.value);
    assert.ok(!figures.every(Number.isInteger) && figures.every((one) => one > 0), `${figures}`);
  });

  it("no platform and no device are `absent`, not errors", async (t) => {
    for (const fault of [{ list: -1001 }, { devices: "none" }]) {
      const machine = rig(t);
      machine.drive(fault);
      const report = await machine.report("run", "--api=opencl");
      assert.deepEqual([runtime(report, "opencl").status, report.devices], ["absent", []]);
    }
  });
});

describe("arithmetic", { concurrency: 2 }, () => {
  const plain = { ...GPU, [query.extensions]: "cl_khr_byte_addressable_store", kernel_group: 8 };

  it("fp16 that works unadvertised is measured, and said to be", async (t) => {
    const halves = [2, 8].map((lanes) => `typedef _Float16 half${lanes} __attribute__((ext_vector_type(${lanes})));`);
    const compiler = { replace: "#pragma OPENCL EXTENSION cl_khr_fp16 : enable", with: halves.join(" ") };
    const [{ status, detail }] = (await rig(t).survey({ ...plain, ...compiler }, "fp16")).results;
    assert.equal(status, "ok", detail);
    assert.match(detail, /does not advertise/);
  });

  it("fp16 that is neither advertised nor compiled is no failure", async (t) => {
    assert.deepEqual(statuses(await rig(t).survey({ ...plain, build: -11 }, "fp16")), { fp16: "unsupported" });
  });

  it("fp32 calls neither fma() nor mad(), each of which is slow somewhere", async (t) => {
    const compiler = { forbidden: "fma mad" };
    assert.deepEqual(statuses(await rig(t).survey(compiler, "fp32")), { fp32: "ok" });
  });
});
