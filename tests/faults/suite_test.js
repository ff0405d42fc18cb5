// The user's own kernels: what they are given, how they are judged, and what stays out of a report.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, it } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { GPU, rig, statuses } from "./rig.js";
import { copyExample, edit, floats, npy, ownSuite, readFloats } from "./suites.js";

const schema = JSON.parse(readFileSync(new URL("../../schema/suite.schema.json", import.meta.url), "utf8"));
const fitsSchema = new Ajv().compile(schema);
const readSuite = (machine, name) => JSON.parse(readFileSync(machine.path(name), "utf8"));

const FILES = {
  "own.cl": `
    __kernel void add(__global const float* a, __global float* b, float n) { b[get_global_id(0)] = a[get_global_id(0)] + n; }
    __kernel void shifted(__global const float* a, __global float* b, int by) { b[by + (int)get_global_id(0)] = a[by + (int)get_global_id(0)]; }
    __kernel void values(__global float* b, float3 v, long big, __global float* none) {
      vstore4((float4)(v.z, big - 9007199254740990L, none == 0, get_global_id(0)), 0, b); }
    __kernel void once(__global float* a) { if (a[get_global_id(0)] > 4) *(volatile __global int*)8 = 1; a[get_global_id(0)] += 1; }
    __kernel void texel(__read_only image2d_t a, sampler_t s, __write_only image2d_t b) {
      write_imagef(b, (int2)(0), read_imagef(a, s, (int2)(5, 5)) + 1); }
    __kernel void voxel(__read_only image3d_t a, __global float4* b) { *b = read_imagef(a, (int4)(0)) + 1; }`,
  "a.npy": floats(1, 2, 3, 4),
  "b.npy": floats(2, 3, 4, 5),
};
const add = (...args) => ({ kernel: "add", global: [4], args });
const ADD = add({ in: "a.npy" }, { out: "b.npy" }, { float: 1 });

function start(t, faults = {}) {
  const machine = rig(t);
  machine.drive(faults);
  const survey = async (suite, ...args) => {
    assert.ok(fitsSchema(readSuite(machine, suite)), JSON.stringify(fitsSchema.errors));
    const outcome = await machine.run(["run", "--api=opencl", "--suite", suite, "--json", ...args]);
    const [device] = (await machine.parse(outcome)).devices;
    return { ...outcome, device, results: device.results, all: device.results.map((one) => one.status) };
  };
  const own = (tests, files, ...args) => survey(ownSuite(machine, tests, { ...FILES, ...files }), ...args);
  return { machine, survey, own };
}

describe("running", { concurrency: 2 }, () => {
  it("checks and times the example's tests of the device's API, and what --only adds", async (t) => {
    const { machine, survey } = start(t);
    const { device, results } = await survey(copyExample(machine), "--only=launch");
    assert.deepEqual(statuses(device), { launch: "ok", "camera/nv21": "ok", "camera/softmax": "ok" });
    assert.ok(results[1].unit === "ms" && results[1].value > 0 && results[1].metrics.build_ms > 0);
  });

  it("passes every kind of argument, restores what changes in place, and compiles a shared program once", async (t) => {
    const { machine, own } = start(t);
    const image = (type, ...size) => ({ type, order: "RGBA", channel: "FLOAT", size });
    const tests = [
      { kernel: "values", global: [1], offset: [7], args: [{ out: "v.npy" }, { float3: [0, "nan", 5] }, { bytes: "0100000000002000" }, { null: true }] },
      { kernel: "once", global: [4], args: [{ in: "a.npy", out: "b.npy" }] },
      add({ same_as: 1 }, { in: "a.npy", out: "b.npy" }, { float: 1 }),
      add({ in: "wide.npy", out: "wider.npy", window: [1024, 16] }, { same_as: 0, window: [0, 16] }, { float: 0 }),
      { kernel: "texel", global: [1], args: [{ in: "a.npy", image: image("2d", 1, 1) }, { sampler: { addressing: "clamp_to_edge" } }, { out: "b.npy", image: image("2d", 1, 1) }] },
      { kernel: "voxel", global: [1], args: [{ in: "deep.npy", image: image("3d", 1, 1, 2) }, { out: "b.npy" }] },
      add({ in: "fortran.npy" }, { out: "b.npy" }, { float: 1 }),
      add({ in: "a.npy" }, { out: "off.npy", ignore: "mask.npy" }, { float: 1 }),
      {},
    ];
    const { all, results, err } = await own(tests, {
      "v.npy": floats(5, 3, 1, 7),
      "wide.npy": floats(...Array(256).fill(0), 9, 9, 9, 9),
      "wider.npy": floats(9, 9, 9, 9, ...Array(252).fill(0), 9, 9, 9, 9),
      "deep.npy": floats(1, 2, 3, 4, 0, 0, 0, 0),
      "fortran.npy": npy(">f4", "2, 2", Uint8Array.from(Buffer.from(Float32Array.of(1, 3, 2, 4).buffer).swap32()), "True"),
      "off.npy": floats(2, 0, 4, 5),
      "mask.npy": npy("|b1", 4, Uint8Array.of(0, 1, 0, 0)),
    });
    assert.deepEqual(all, Array(tests.length).fill("ok"), err);
    assert.ok(!results.at(-1).unit && !results.at(-1).value);
    assert.ok(machine.reached("build").length <= 3, "one for the suite, and at most two of the probe's own");
  });

  it("tells the terminal and --keep of mismatches and overruns, and the report only their count", async (t) => {
    const { machine, own } = start(t);
    const shifted = (by) => ({ kernel: "shifted", global: [4], args: [{ in: "a.npy" }, { dtype: "float32", shape: [4] }, { int: by }] });
    const off = (more) => add({ in: "a.npy" }, { out: "off.npy", ...more }, { float: 1 });
    const tests = [off(), off({ atol: 7772 }), off({ atol: 7773 }), shifted(1), shifted(-2), { ...ADD, needs: ["ext:cl_secret_one"] }, { ...ADD, global: [8192], local: [8192] }];
    const { all, results, err, out } = await own(tests, { "off.npy": floats(2, 3.5, 4, 7777.25) }, "--keep=kept");
    assert.deepEqual(all, ["wrong", "wrong", "ok", "wrong", "wrong", "unsupported", "unsupported"]);
    assert.equal(results[0].detail, "2 mismatches");
    assert.match(err, /2 of 4 elements differ\n.*at \[1\]: got 3, expected 3.5\n.*largest error is 7772.25, at \[3\]/);
    assert.match(err, /args\[1\]: the kernel wrote up to 4 bytes past the end[^]*8 bytes before the start/);
    assert.doesNotMatch(out, /7777\.25|secret/);
    assert.deepEqual(readFloats(machine.path("kept/device0/t0.arg1.npy")), [2, 3, 4, 5]);
  });

  it("catches a write outside a window, and a wrong negative integer among floats", async (t) => {
    const windowed = (by) => ({ kernel: "shifted", global: [4], args: [{ in: "wide.npy" }, { dtype: "float32", shape: [8], window: [0, 16] }, { int: by }] });
    const copy = (out) => ({ kernel: "shifted", global: [4], args: [{ in: "mixed.npy" }, { out }, { int: 0 }] });
    const words = (...values) => npy("<f4", 4, Int32Array.from(values));
    const { all, err } = await start(t).own([windowed(0), windowed(1), copy("same.npy"), copy("other.npy")], {
      "wide.npy": floats(1, 2, 3, 4, 5, 6, 7, 8),
      "mixed.npy": words(0x7fffffff, -2, 0, 0),
      "same.npy": words(0xffc00000, -2, 0, 0),
      "other.npy": words(0xffc00000, -3, 0, 0),
    });
    assert.deepEqual(all, ["ok", "wrong", "ok", "wrong"], err);
    assert.match(err, /args\[1\]: the kernel wrote outside its window/);
  });

  it("follows an include that comes after a comment, and a file that includes itself", async (t) => {
    const { all, err } = await start(t).own([ADD], {
      "own.cl": '#ifndef T\n/* a */ /**/ #include "type.h"\n/* b\n*/ #include "own.cl"\n#else\nkernel void add(global const T* a, global T* b, T n) { b[get_global_id(0)] = a[get_global_id(0)] + n; }\n#endif',
      "type.h": "#define T float",
    });
    assert.deepEqual(all, ["ok"], err);
  });

  it("shows a build log with the user's files and lines, and keeps it out of the report", async (t) => {
    const { own } = start(t);
    const { all, err, out } = await own([{ options: "-I inc" }], {
      "own.cl": '#include <once.h>\n#include "inc/once.h"\n#if 0\n#include "inc/once.h"\n#include "gone.h"\n#endif\n/*\n#include "gone.h"\n*/\nsecret_b x;',
      "inc/once.h": "#pragma once\nint f(void) { return secret_a; }",
    });
    assert.deepEqual(all, ["compile_error"]);
    assert.match(err, /inc\/once.h:2:.*secret_a[^]*own.cl:10:.*secret_b/);
    assert.doesNotMatch(err, /redefinition/);
    assert.doesNotMatch(out, /secret/);
  });

  it("names the user's files and lines in the log of a compiler that ignores #line", async (t) => {
    const { own } = start(t, { build: -11, only: "mine", message: "<kernel>:4:1: one, <kernel>:9:1: two" });
    const { err } = await own([{}], { "own.cl": '#include "a.h"\n\nmine', "a.h": "\nmine" });
    assert.match(err, /a.h:2:1: one, own.cl:3:1: two/);
  });

  it("keeps what a crashing driver printed out of the report, and goes on", async (t) => {
    const { own } = start(t, { launch: "abort", only: "kernel once", message: "secret line" });
    const { all, err, out } = await own([{ kernel: "once", global: [4], args: [{ in: "a.npy" }] }, ADD]);
    assert.deepEqual(all, ["crashed", "ok"]);
    assert.match(err, /secret line/);
    assert.doesNotMatch(out, /secret/);
  });

  it("catches a driver that stops working after the first launch", async (t) => {
    const { results } = await start(t, { work: 1 }).own([ADD]);
    assert.deepEqual([results[0].status, results[0].detail], ["wrong", "4 mismatches; the first launch was right"]);
  });

  it("checks the tests that rules name, and no other version of them", async (t) => {
    const { machine, survey } = start(t, GPU);
    const suite = copyExample(machine);
    const check = (...args) => machine.run(["check", "--suite", suite, "--require=camera/nv21=ok", ...args]);
    const { code, err } = await check("--api=opencl");
    assert.deepEqual([code, /1\/1 camera\/nv21/.test(err)], [0, true]);
    await survey(suite, "-o", "report.json");
    assert.equal((await check("report.json")).code, 0);
    edit(machine, "camera/colour.h", "1.596f", "1.597f");
    assert.equal((await check("report.json")).code, 3);
  });
});

describe("a mistake is a usage error that names the test and the field", { concurrency: 2 }, () => {
  const withArg = (index, argument) => ({ ...ADD, args: ADD.args.with(index, argument) });
  const inSchema = [
    [{ ...ADD, globl: [4] }, /unknown key 'globl'; did you mean 'global'/],
    [{ ...ADD, global: [0] }, /global\[0\]: must be a whole number/],
    [{ ...ADD, source: "own.c" }, /source: must be a .cl file/],
    [{ global: [4] }, /global: needs a 'kernel'/],
    [withArg(0, { in: "../a.npy" }), /args\[0\].in: .* leaves the suite's folder/],
    [withArg(0, { in: "a.npy", atol: 1 }), /args\[0\]: .* need an 'out'/],
    [withArg(2, { uchar: 256 }), /args\[2\].uchar: must be an integer from 0 to 255/],
    [withArg(2, { float2: [1] }), /args\[2\].float2: must be a list of 2/],
    [withArg(2, { bytes: "0g" }), /args\[2\].bytes: /],
  ];
  const beyondSchema = [
    [{ ...ADD, local: [3] }, /local: 3 does not divide/],
    [{ ...ADD, needs: ["median3=ok"] }, /needs\[0\]: /],
    [{ ...ADD, kernel: "ad" }, /kernel: own.cl has no kernel 'ad'/],
    [{ options: "-I /usr/include" }, /options: .* leaves/],
    [{ source: "lacking.cl" }, /source: lacking.cl:2: there is no file gone.h/],
    [add({ in: "a.npy" }), /args: the kernel takes 3, and the test gives 1/],
    [withArg(0, { in: "gone.npy" }), /args\[0\].in: there is no file/],
    [withArg(0, { in: "link.npy" }), /args\[0\].in: .* leaves/],
    [withArg(0, { in: "short.npy" }), /args\[0\].in: .*do not fit its shape/],
    [withArg(0, { in: "double.npy" }), /args\[0\]: the kernel takes float\*, and the file holds float64/],
    [withArg(1, { out: "b.npy", ignore: "two.npy" }), /args\[1\].ignore: .* each of the 4 elements/],
    [withArg(0, { same_as: 2 }), /args\[0\].same_as: /],
    [withArg(0, { same_as: 1, window: [8, 16] }), /args\[0\].window: /],
    [withArg(0, { long: 1 }), /args\[0\]: the kernel takes a buffer/],
    [withArg(2, { int: 1 }), /args\[2\]: the kernel takes float, not int/],
  ];
  for (const mistake of [...inSchema, ...beyondSchema]) {
    const [test, message] = mistake;
    it(message.source, async (t) => {
      const { machine } = start(t);
      const suite = ownSuite(machine, [test], {
        ...FILES,
        "short.npy": FILES["a.npy"].subarray(0, -1),
        "double.npy": npy("<f8", 4, new Float64Array(4)),
        "two.npy": npy("|b1", 2, Uint8Array.of(1, 0)),
        "lacking.cl": '#ifndef GUARD\n#include "gone.h"\n#endif',
      });
      symlinkSync(machine.put("outside.npy", FILES["a.npy"]), machine.path("own/link.npy"));
      assert.equal(fitsSchema(readSuite(machine, suite)), beyondSchema.includes(mistake));
      const { code, out, err } = await machine.run(["run", "--api=opencl", "--suite", suite]);
      assert.deepEqual([code, out], [2, ""], err);
      assert.match(err, new RegExp(`test 't0': ${message.source}`));
    });
  }
});

describe("suite", { concurrency: 2 }, () => {
  it("records the missing outputs, and replaces none without --force", async (t) => {
    const { machine } = start(t);
    const adding = (out) => add({ in: "a.npy" }, { out, dtype: "float32", shape: [4] }, { float: 10 });
    const suite = ownSuite(machine, [adding("new/c.npy"), adding("b.npy")], FILES);
    const record = async (...args) => (await machine.run(["suite", "record", suite, "--api=opencl", ...args])).code;
    const firsts = () => ["new/c.npy", "b.npy"].map((name) => readFloats(machine.path(`own/${name}`))[0]);
    assert.deepEqual([await record(), firsts()], [0, [11, 2]]);
    assert.deepEqual([await record(), firsts()], [1, [11, 2]]);
    machine.drive({ work: "none" });
    assert.deepEqual([await record("--force"), firsts()], [1, [11, 2]]);
    machine.drive({});
    assert.deepEqual([await record("--force"), firsts()], [0, [11, 11]]);
  });

  it("refuses to record one file from two tests that disagree", async (t) => {
    const { machine } = start(t);
    const adding = (float) => add({ in: "a.npy" }, { out: "c.npy", dtype: "float32", shape: [4] }, { float });
    const suite = ownSuite(machine, [adding(1), adding(1), adding(2)], FILES);
    const { code, err } = await machine.run(["suite", "record", suite, "--api=opencl"]);
    assert.equal(code, 2);
    assert.match(err, /test 't2': args\[1\].out: an earlier test recorded another output/);
  });

  it("publishes names and digests alone, and a digest follows all that makes up a test", async (t) => {
    const { machine } = start(t);
    let sent;
    const server = createServer(async (request, response) => {
      sent = { url: request.url, token: request.headers.authorization, body: await json(request) };
      response.writeHead(201).end('{"suite": "own"}');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close());
    const url = `http://127.0.0.1:${server.address().port}`;
    const others = [
      { ...ADD, options: "-D A" },
      { ...ADD, local: [2] },
      { ...ADD, source: "other.cl" },
      add({ in: "b.npy" }, { out: "b.npy" }, { float: 1 }),
      add({ in: "a.npy" }, { out: "b.npy", atol: 1 }, { float: 1 }),
      add({ in: "a.npy" }, { out: "b.npy" }, { float: 2 }),
    ];
    const renamed = add({ in: "copy.npy" }, { out: "b.npy" }, { float: 1 });
    const suite = ownSuite(machine, [ADD, renamed, ...others], { ...FILES, "copy.npy": FILES["a.npy"], "other.cl": " " });
    machine.env.GPUCENSUS_TOKEN = "abc";
    assert.equal((await machine.run(["suite", "publish", suite, "--to", url])).out, `${url}/suites/own\n`);
    assert.deepEqual([sent.url, sent.token], ["/api/v1/suites", "Bearer abc"]);
    assert.deepEqual(Object.keys(sent.body.tests[0]).sort(), ["digest", "name", "timed"]);
    const digests = sent.body.tests.map((test) => test.digest);
    assert.deepEqual([digests[0] === digests[1], new Set(digests).size], [true, 1 + others.length]);
  });
});
