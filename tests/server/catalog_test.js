// From reports to entries: support levels, votes, drivers and identity.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";

import { sample, serve } from "./registry.js";
import { board, computer, core, device, phone, report, revisions } from "./reports.js";

const resultOf = (entry, workload) => entry.results.find((result) => result.workload === workload);
const pick = (object, ...keys) => keys.map((key) => object[key]);
const withFp32 = (fp32, fields) => report({ results: { ...core, fp32 }, ...fields });
const rusticl = (driver, fields) => report({ driver, properties: { CL_PLATFORM_NAME: "rusticl" }, ...fields });

describe("support", () => {
  test("each level follows from the evidence", async (t) => {
    const registry = await serve(t);
    const cases = [
      ["verified", { results: { ...core, fp64: "unsupported", erode3: "skipped" } }],
      ...["wrong", "compile_error", "error", "crashed", "timeout"].map((erode3) => [
        "partial",
        { results: { ...core, erode3 } },
      ]),
      ["broken", { results: { fp32: "wrong", median3: "crashed" } }],
      ["broken", { runtime: "failed" }],
      ["claimed", { results: {} }],
      ["claimed", { results: { vector_add: 20, fp32: 500 } }],
      ["claimed", { results: { ...core, median3: "skipped" } }],
      ["claimed", { tool: "clpeak" }],
      ["none", { runtime: "absent" }],
    ];
    for (const [index, [support, fields]] of cases.entries()) {
      await registry.submit(report({ host: board(`Case ${index}x`), ...fields }));
      assert.equal((await registry.onlyDevice({ q: `case${index}x` })).support, support, JSON.stringify(fields));
    }
    assert.deepEqual(pick(await registry.onlyDevice({ q: "case1x" }), "checked", "failed"), [4, 1]);
    assert.equal((await registry.onlyDevice({ q: "case0x" })).workloads, Object.keys(revisions).length);
  });

  test("an unusable or unprobed runtime is stored, and is no evidence", async (t) => {
    const registry = await serve(t);
    for (const runtime of ["unusable", "not_probed"]) {
      const { id } = await registry.submit(report({ runtime }));
      assert.equal((await registry.api(`reports/${id}`)).id, id);
    }
    assert.deepEqual(await registry.names(), []);
  });

  test("a CPU is an entry of its own, and its board still has no GPU", async (t) => {
    const registry = await serve(t);
    await registry.submit(report({ runtime: "absent" }));
    await registry.submit(report({ name: "pthread-cortex-a76", type: "cpu" }));
    assert.equal((await registry.onlyDevice({ type: "cpu" })).support, "verified");
    assert.equal((await registry.onlyDevice({ type: "gpu" })).support, "none");
    assert.deepEqual((await registry.api("check", { require: "fp32=ok", verdict: "yes" })).items, []);
  });

  test("a report of no device joins its model's entry, and never outvotes a success on its build", async (t) => {
    const registry = await serve(t);
    const absent = (fields) => report({ host: phone(fields), runtime: "absent" });
    await registry.submitEach(absent(), absent(), absent());
    const { id } = await registry.onlyDevice();
    await registry.submitEach(report({ host: phone() }));
    const entry = await registry.onlyDevice();
    assert.deepEqual(pick(entry, "support", "reports", "disputed"), ["verified", 4, true]);
    assert.equal((await registry.api(`devices/${id}`)).id, entry.id, "the first address still leads there");

    await registry.submitEach(absent({ os_version: "14", os_build: "UP1A.1" }));
    assert.equal((await registry.onlyDevice()).support, "none", "an update can remove the runtime");
  });
});

test("the manual's example of a report is accepted", async (t) => {
  const registry = await serve(t);
  const manual = readFileSync(new URL("../../docs/report.md", import.meta.url), "utf8");
  await registry.submit(/```json\n([^`]+)/.exec(manual)[1]);
  assert.equal((await registry.onlyDevice()).figures.median3, 900);
});

describe("votes", () => {
  test("a figure is the median of the votes, with their count and spread", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(...[90, 100, 110, 105, 9000].map((fp32) => withFp32(fp32)));
    const fp32 = resultOf(await registry.onlyDevice(), "fp32");
    assert.deepEqual(pick(fp32, "value", "count", "low", "high", "disputed"), [105, 5, 90, 9000, false]);
    assert.ok(Math.abs(fp32.spread - 5 / 105) < 1e-6);
  });

  test("one submitter has one vote, however many or wild their reports", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(withFp32(100), withFp32(102));
    const wild = { memory_bytes: 1e15, extensions: ["cl_made_up"], results: { fp32: 1e300, median3: "wrong" } };
    for (let i = 0; i < 40; ++i) await registry.submit(report(wild), 7);
    const entry = await registry.onlyDevice();
    assert.deepEqual(pick(entry, "support", "reports", "submitters", "memory_bytes"), ["verified", 42, 3, 8e9]);
    assert.deepEqual(entry.extensions, ["cl_khr_fp16"]);
    assert.deepEqual(pick(resultOf(entry, "fp32"), "value", "count"), [102, 3]);
    assert.deepEqual(pick(resultOf(entry, "median3"), "status", "failures", "disputed"), ["ok", 1, true]);
    assert.equal(entry.disputed, true);
  });

  test("an IPv6 /64 is one submitter", async (t) => {
    const registry = await serve(t);
    for (const address of ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1", "192.0.2.1", "192.0.2.2"])
      await registry.submit(report(), { "x-forwarded-for": address });
    assert.equal((await registry.onlyDevice()).submitters, 4);
  });

  test("a tie is unknown, and has no figure", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(withFp32(100), withFp32("wrong"));
    const entry = await registry.onlyDevice();
    assert.deepEqual(pick(resultOf(entry, "fp32"), "status", "value", "disputed"), ["unknown", null, true]);
    assert.equal(entry.support, "claimed");
    assert.equal((await registry.api("devices", { require: "fp32=ok" })).items[0].verdict, "unknown");
    assert.match((await registry.get(`/devices/${entry.id}`)).text, /a tie counts as unchecked/);
  });

  test("failures of different kinds count together", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(...[100, 100, "wrong", "crashed", "crashed"].map((fp32) => withFp32(fp32)));
    assert.equal(resultOf(await registry.onlyDevice(), "fp32").status, "crashed");
  });

  test("a vote sums up its runs: a short run erases nothing, and withdrawing goes back", async (t) => {
    const registry = await serve(t);
    await registry.submit(report());
    const short = await registry.submit(report({ results: { fp32: 600, median3: "skipped" } }));
    await registry.submit(report({ results: {} }));
    assert.deepEqual((await registry.onlyDevice()).figures, { ...core, fp32: 550 });
    await registry.withdraw(short);
    assert.deepEqual((await registry.onlyDevice()).figures, core);
  });

  test("a pass at a size of the user's choice counts, but its rate does not", async (t) => {
    const registry = await serve(t);
    const sized = () => {
      const body = { ...report(), format: 1 };
      const result = body.devices[0].results.find(({ workload }) => workload === "median3");
      Object.assign(result, { value: 0.2, detail: "timed at --size 1x1" });
      return body;
    };
    await registry.submit(sized());
    const { support, figures } = await registry.onlyDevice();
    assert.deepEqual([support, figures.median3 ?? null], ["verified", null]);
    await registry.submit(report());
    await registry.submit(report({ results: { median3: { value: 0.2, sizing: "chosen" } } }));
    await registry.submit(report({ results: { median3: { status: "timeout", sizing: "chosen" } } }));
    assert.deepEqual((await registry.onlyDevice()).figures, core);
  });

  test("eight identical cards are one vote, which fails if any card does", async (t) => {
    const registry = await serve(t);
    const card = (_, i) => device({ name: "NVIDIA H100", results: { fp32: 100 + i, erode3: i === 5 ? "wrong" : 9 } });
    await registry.submit(report({ host: computer, devices: Array.from({ length: 8 }, card) }));
    const entry = await registry.onlyDevice();
    assert.deepEqual(pick(entry, "reports", "submitters"), [1, 1]);
    assert.deepEqual(pick(resultOf(entry, "fp32"), "value", "votes"), [104, 1]);
    assert.equal(resultOf(entry, "erode3").status, "wrong");
  });

  test("revisions and units are never mixed, and an unknown workload is only stored", async (t) => {
    const registry = await serve(t);
    const other = { value: 9, revision: revisions.fp32 + 1 };
    await registry.submitEach(withFp32(other), report({ results: { fp32: other, teleport: "wrong" } }));
    assert.equal((await registry.onlyDevice()).figures.fp32, null);
    await registry.submitEach(withFp32(100), withFp32({ value: 9, unit: "TFLOP/s" }));
    const entry = await registry.onlyDevice();
    assert.deepEqual([entry.support, ...pick(resultOf(entry, "fp32"), "value", "count")], ["verified", 100, 1]);
  });

  test("a figure comes back as it was sent, so a rule on its edge agrees with `check`", async (t) => {
    const registry = await serve(t);
    await registry.submit(withFp32(66.2));
    const verdict = async (require) => (await registry.api("devices", { require })).items[0].verdict;
    assert.deepEqual([await verdict("fp32>=66.2"), await verdict("fp32>66.2")], ["yes", "no"]);
  });
});

describe("drivers", () => {
  test("history is by family and version, and the newest measured driver is shown", async (t) => {
    const registry = await serve(t);
    const clvk = report({ driver: "99", properties: { CL_PLATFORM_NAME: "clvk" }, results: { fp32: "wrong" } });
    await registry.submitEach(rusticl("24.10"), clvk, rusticl("24.9"), rusticl("25.0", { results: {} }));
    const entry = await registry.onlyDevice();
    assert.deepEqual(
      entry.drivers.map((driver) => [driver.name, driver.support]),
      [
        ["Rusticl 25.0", "claimed"],
        ["Rusticl 24.10", "verified"],
        ["Rusticl 24.9", "verified"],
        ["clvk 99", "broken"],
      ],
    );
    assert.equal(entry.driver, "Rusticl 24.10");
    assert.equal((await registry.api(`devices/${entry.id}`, { driver: entry.drivers[3].id })).support, "broken");
  });

  test("a driver that several confirm is preferred to one submitter's newer one", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(rusticl("24.1"), rusticl("24.1"), rusticl("999", { results: { fp32: "wrong" } }));
    assert.deepEqual(pick(await registry.onlyDevice(), "driver", "support"), ["Rusticl 24.1", "verified"]);
  });

  test("imports never displace a measurement, however many or new", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(rusticl("24.1"));
    const imported = { tool: "clinfo", memory_bytes: 1, results: { fp32: 1 } };
    for (let i = 0; i < 30; ++i) await registry.submitEach(rusticl("24.1", imported), rusticl("25.0", imported));
    const entry = await registry.onlyDevice();
    assert.deepEqual(pick(entry, "driver", "source", "submitters", "memory_bytes"), [
      "Rusticl 24.1",
      "gpucensus",
      1,
      8e9,
    ]);
    assert.deepEqual(entry.figures, core);
  });

  test("Android's vendor builds and Jetson's power modes are kept apart", async (t) => {
    const registry = await serve(t);
    const jetson = (power_mode, fp32) =>
      withFp32(fp32, { api: "cuda", name: "Orin", host: { kind: "board", module: "Jetson Orin NX", power_mode } });
    await registry.submitEach(jetson("10W", 400), jetson("MAXN", 1800));
    await registry.submitEach(withFp32(1, { host: phone() }), withFp32(2, { host: phone({ os_build: "TP1A.2" }) }));
    const history = async (q, key) =>
      (await registry.onlyDevice({ q })).drivers.map((d) => [d[key], d.results.fp32.value]);
    assert.deepEqual(await history("orin", "power_mode"), [
      ["10W", 400],
      ["MAXN", 1800],
    ]);
    assert.deepEqual(await history("g991", "os_build"), [
      ["TP1A.2", 2],
      ["TP1A.1", 1],
    ]);
    assert.equal((await registry.api("regressions")).total, 0);
  });

  test("a Jetson is one entry in every power mode, and shows its newest driver in the fastest", async (t) => {
    const registry = await serve(t);
    const jetson = (power_mode, compute_units, driver, fp32) =>
      withFp32(fp32, {
        host: { kind: "board", module: "Jetson Orin NX 16GB", power_mode },
        api: "cuda",
        name: "Orin",
        compute_units,
        driver,
      });
    await registry.submitEach(jetson("10W", 4, "11.4", 400), jetson("MAXN", 8, "11.4", 1800));
    const shown = async () => pick(await registry.onlyDevice(), "driver", "support");
    assert.deepEqual(await shown(), ["CUDA 11.4, power mode MAXN", "verified"]);
    await registry.submitEach(jetson("15W", 4, "12.2", "wrong"));
    assert.deepEqual(await shown(), ["CUDA 12.2, power mode 15W", "partial"]);
  });

  test("an import does not displace a crash on start, and a run that works does", async (t) => {
    const registry = await serve(t);
    const host = { maker: "Radxa", model: "ROCK 5B" };
    await registry.submitEach(report({ runtime: "failed" }), report({ host, tool: "clinfo" }));
    assert.deepEqual(pick(await registry.onlyDevice(), "support", "disputed"), ["broken", false]);
    await registry.submitEach(report({ runtime: "failed" }), report({ runtime: "absent" }));
    assert.deepEqual(pick(await registry.onlyDevice(), "support", "disputed"), ["broken", true]);
    await registry.submitEach(report());
    assert.equal((await registry.onlyDevice()).support, "verified");
  });

  test("a regression fails, or is slower beyond the spread, on a later driver of the same family", async (t) => {
    const registry = await serve(t);
    const noisy = (value) => ({ value, noise: 0.2 });
    await registry.submitEach(
      rusticl("24.10", { results: { fp32: "wrong", median3: 70, erode3: noisy(70), launch: 20, copy: 97, read: 200 } }),
      rusticl("24.9", { results: { fp32: 100, median3: 100, erode3: noisy(100), launch: 10, copy: 100, read: 100 } }),
      rusticl("25.0", { results: { fp32: 100, median3: 70 } }),
      report({ driver: "26.0", results: { copy: "wrong" } }),
    );
    const { items } = await registry.api("regressions");
    assert.deepEqual(
      items.map((r) => [r.workload, r.change, r.before.driver, r.after.driver, r.fixed?.driver]),
      [
        ["fp32", "fails", "Rusticl 24.9", "Rusticl 24.10", "Rusticl 25.0"],
        ["launch", "slower", "Rusticl 24.9", "Rusticl 24.10", undefined],
        ["median3", "slower", "Rusticl 24.9", "Rusticl 24.10", undefined],
      ],
    );
    assert.equal((await registry.onlyDevice()).regressions.length, 3);
  });
});

describe("identity", () => {
  test("a device is one entry, however its drivers spell it and whichever computer holds it", async (t) => {
    const registry = await serve(t);
    await registry.submitEach(
      ...["Mali-LODX r0p0", "Mali-G610 r0p0", "Mali-G610 (Panfrost)"].map((name, i) =>
        report({ name, driver: `${i}` }),
      ),
      report({ host: computer, name: "GeForce RTX 3060", driver: "460.1" }),
      report({ host: { ...computer, model: "XPS" }, name: "NVIDIA GeForce RTX 3060", driver: "550.1" }),
    );
    assert.deepEqual(await registry.names(), ["NVIDIA GeForce RTX 3060", "Radxa ROCK 5B · Mali-G610"]);
    assert.equal((await registry.onlyDevice({ q: "3060" })).host.model, null);
  });

  test("each API, each Adreno and each GPU of one phone model is an entry of its own", async (t) => {
    const registry = await serve(t);
    const adreno = (model, host) =>
      report({
        host,
        name: "QUALCOMM Adreno(TM)",
        properties: { CL_DEVICE_VERSION: `OpenCL 2.0 Adreno(TM) ${model}` },
      });
    await registry.submitEach(
      ...[330, 420, 530, 650].map((model) => adreno(model, {})),
      ...["opencl", "cuda"].map((api) => report({ host: computer, name: "NVIDIA H100", api })),
      adreno(660, phone()),
      report({ host: phone(), name: "Mali-G78" }),
    );
    assert.equal((await registry.api("devices")).total, 8);
  });

  test("an Adreno of no stated generation joins its model's Adreno, and never its Mali", async (t) => {
    const registry = await serve(t);
    const onPhone = (name, fields) => report({ host: phone(), name, ...fields });
    const entries = async () => (await registry.api("devices")).items.map((d) => pick(d, "chip", "support", "reports"));
    await registry.submitEach(onPhone("Mali-T880", { results: { fp32: "wrong" } }), onPhone("QUALCOMM Adreno(TM)"));
    assert.deepEqual(await entries(), [
      ["Mali-T880", "broken", 1],
      ["Adreno (OpenCL 3.x)", "verified", 1],
    ]);
    await registry.submitEach(onPhone("Adreno (TM) 530", { driver: "2.0" }));
    assert.deepEqual(await entries(), [
      ["Adreno 530", "verified", 2],
      ["Mali-T880", "broken", 1],
    ]);
    await registry.assertEqualsRebuild();
  });

  test("a GPU that is named like a CPU's entry does not take its place", async (t) => {
    const registry = await serve(t);
    const cpu = await registry.submit(report({ name: "Cortex", type: "cpu" }));
    await registry.submit(report({ name: "Cortex CPU", driver: "2" }));
    assert.equal(new Set((await registry.api("devices")).items.map((item) => item.id)).size, 2);
    await registry.withdraw(cpu);
    assert.equal((await registry.onlyDevice()).type, "gpu");
  });

  test("another tool's output is claimed, names its tool, and is one report however it was saved", async (t) => {
    const registry = await serve(t);
    const post = (body) => registry.send("POST", "/api/v1/imports?maker=Radxa&model=ROCK+5B", { body });
    const first = await post(sample("clinfo.txt"));
    const again = await post(`\ufeffme@secret-host:~$ clinfo\n${sample("clinfo.txt")}`.replaceAll("\n", "\r\n"));
    assert.deepEqual([first.status, again.status, again.json.id], [201, 200, first.json.id]);
    const [{ id }] = (await registry.api("devices")).items;
    const entry = await registry.api(`devices/${id}`);
    assert.deepEqual(pick(entry, "support", "source", "reports"), ["claimed", "clinfo", 1]);
    assert.equal((await registry.api(`reports/${first.json.id}`)).host.model, "ROCK 5B");

    const unknown = await post("hello");
    assert.equal(unknown.status, 400);
    assert.match(unknown.json.detail, /clinfo/);
  });
});
