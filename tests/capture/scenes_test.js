// Capture of a program that uses OpenCL in awkward ways, and the command's limits and errors.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { probe } from "../commands/sandbox.js";
import { until } from "../faults/rig.js";
import { capturing, program } from "./capturing.js";

const source = fileURLToPath(new URL("scenes.cl", import.meta.url));
const scenes = (...names) => [program("scenes"), source, ...names];
const inShell = (script) => ["sh", "-c", script, ...scenes()];
const amounts = (tests) => Object.values(tests).map((one) => one.args[2].int);

// The program must print the same as without the layer, and every launch must become a test.
async function captureWhole(box, ...names) {
  const [path, ...args] = scenes(...names);
  const alone = await box.start(path, args, { env: box.env });
  const captured = await box.capture([path, ...args]);
  assert.equal(captured.code, 0, captured.err);
  assert.equal(captured.out, alone.out);
  assert.doesNotMatch(captured.err, /left out/);
  return captured.tests;
}

test("a launch becomes a test with its source, options, sizes and data", async (t) => {
  const box = capturing(t);
  const { add } = await captureWhole(box, "add");
  assert.equal(readFileSync(box.path(`suite/${add.source}`), "utf8"), readFileSync(source, "utf8"));
  assert.deepEqual([add.kernel, add.options, add.global], ["add", "-D UNUSED", [1024]]);
  assert.deepEqual(add.args, [
    { in: "data/add.0.in.npy" },
    { out: "data/add.1.out.npy", dtype: "int32", atol: 0, rtol: 0 },
    { int: 1 },
  ]);
  assert.deepEqual([...box.data(add.args[1].out, Int32Array).slice(0, 3)], [2, 3, 4]);
  assert.deepEqual(readdirSync(box.path("suite")).sort(), ["data", "source", "suite.json"]);
  await box.assertEvery("ok");
  await box.assertEvery("wrong", { work: "half" });
});

test("arguments share memory in the test only where they overlap in the program", async (t) => {
  const box = capturing(t);
  const [twice, apart, within, hidden] = Object.values(await captureWhole(box, "shared_memory"));
  assert.deepEqual(twice.args[0], { same_as: 1 });
  assert.deepEqual(Object.keys(apart.args[0]), ["in"]);
  assert.equal(box.data(apart.args[0].in, Int32Array)[0], 1025);
  assert.deepEqual([within.args[0], within.args[1].window], [{ same_as: 1 }, [12288, 4096]]);
  assert.equal(box.data(hidden.args[0].in, Int32Array)[5], 6);
});

test("null, local, vector, struct, image and sampler arguments are kept, with what they need", async (t) => {
  const { kinds, shift_image: image } = await captureWhole(capturing(t), "argument_kinds", "images");
  assert.deepEqual(kinds.args.slice(1), [
    { null: true },
    { local_bytes: 512 },
    { float3: [1, 2, 0.1] },
    { bytes: "030000000000803e" },
    { long: 0 },
  ]);
  assert.deepEqual([kinds.offset, kinds.local, kinds.needs], [[128], [128], ["CL_DEVICE_MAX_WORK_GROUP_SIZE>=128"]]);
  assert.deepEqual(image.needs, ["CL_DEVICE_IMAGE_SUPPORT=true"]);
  assert.deepEqual(image.args[1].image, { type: "2d", order: "RGBA", channel: "UNORM_INT8", size: [32, 16] });
  assert.equal(image.args[1].atol, 2);
  assert.deepEqual(image.args[2].sampler, { normalized: false, addressing: "clamp_to_edge", filter: "linear" });
});

test("stale bytes are replaced, and a kernel that does nothing never passes", async (t) => {
  const box = capturing(t);
  const { every_other: padded, add, nudge, triples } = await captureWhole(box, "stale_memory");
  assert.deepEqual([...box.data(padded.args[0].out, Uint32Array).slice(0, 2)], [0x3fc00000, 0x7b7b7b7b]);
  assert.ok(padded.args[0].atol < 0.1, "the filler widened the tolerance");
  assert.equal(add.args[1].in, undefined, "the buffer starts with the right answer");
  assert.deepEqual([...box.data(triples.args[0].ignore, Uint8Array).slice(0, 5)], [0, 0, 0, 1, 0]);
  assert.ok(nudge.args[0].rtol < 1e-5);
  await box.assertEvery("wrong", { work: "none" });
});

test("user events, callbacks, unordered queues and errors work as without the layer", async (t) => {
  const box = capturing(t);
  const tests = await captureWhole(box, "events", "callback", "errors");
  assert.deepEqual(amounts(tests), [10, 20, 30, 40]);
  assert.equal(box.data(tests["add-2"].args[1].out, Int32Array)[0], 7 + 10 + 20);
});

test("several strings, included files and linked programs need nothing outside the suite", async (t) => {
  const box = capturing(t);
  box.put("headers/outer.h", '#pragma once\n#include "deep/outer.h"\n#define OUTER (INNER + 1)\n');
  box.put("headers/deep/outer.h", '#include "../outer.h"\n#define INNER 40\n');
  const [included, linked] = Object.values(await captureWhole(box, "sources"));
  assert.equal(included.options, "-D TIMES=2");
  assert.equal(box.data(included.args[1].out, Int32Array)[0], 43);
  assert.equal(box.data(linked.args[1].out, Int32Array)[0], 6);
  rmSync(box.path("headers"), { recursive: true });
  await box.assertEvery("ok");
});

test("threads and processes give one test for each distinct launch", async (t) => {
  const { code, err, tests } = await capturing(t).capture(inShell('cd /; "$0" "$1" threads & "$0" "$1" threads; wait'));
  assert.equal(code, 0, err);
  assert.deepEqual(amounts(tests).sort(), [1, 2, 3]);
});

test("a launch that makes no test is left out with its reason", async (t) => {
  const { code, err, tests } = await capturing(t).capture(scenes("unfit", "add"));
  assert.equal(code, 0, err);
  assert.deepEqual(Object.keys(tests), ["add"]);
  assert.match(err, /left out address: .*output varies/);
  assert.match(err, /left out cached: .*from a binary.*cache/);
  assert.match(err, /left out every_other: .*SVM/);
  assert.match(err, /left out idle: it changes no memory/);
});

test("the limits of count and size are kept, and named", async (t) => {
  const { err, tests } = await capturing(t).capture(scenes("many"), "--max-mib=4");
  assert.deepEqual(amounts(tests), [1, 2, 3, 4, 5, 6, 7, 8]);
  assert.match(err, /left out add: .*first 8; --per-kernel/);
  assert.match(err, /left out every_other: .*past 4 MiB; --max-mib/);

  const chosen = await capturing(t).capture(scenes("many"), "--kernel=add", "--per-kernel=2", "--name=mine");
  assert.deepEqual([chosen.name, ...Object.keys(chosen.tests)], ["mine", "add", "add-2"]);
});

test("launches before a crash are kept, and the exit status tells of it", async (t) => {
  const { code, err, tests } = await capturing(t).capture(scenes("add", "crash"));
  assert.deepEqual([code, Object.keys(tests)], [1, ["add"]]);
  assert.match(err, /ended by signal 9/);
});

test("Ctrl-C ends the program, and the suite is still written", async (t) => {
  const box = capturing(t);
  const running = box.launch(["capture", "-o", "suite", "--", ...inShell('"$0" "$1" add; : >ready; exec sleep 600')]);
  await until(() => box.has("ready"), "the program has launched its kernel");
  process.kill(-running.pid, "SIGINT");
  const { code, err } = await running.ended;
  assert.equal(code, 0, err);
  assert.ok(box.has("suite/suite.json"));
});

test("a folder in use is refused before the program runs", async (t) => {
  const box = capturing(t);
  box.put("suite/mine.txt", "kept");
  const { code, err } = await box.capture(["touch", "ran"]);
  assert.equal(code, 2);
  assert.match(err, /suite exists and is not an empty folder/);
  assert.deepEqual([readdirSync(box.path("suite")), box.has("ran")], [["mine.txt"], false]);
});

test("with nothing to capture, the cause is named and no folder is left", async (t) => {
  const box = capturing(t);
  for (const [words, message] of [
    [["no-such-program"], /cannot run no-such-program: No such file/],
    [["true"], /layer was never loaded.*takes no layers/],
    [scenes(), /launched no kernel/],
  ]) {
    const { code, err } = await box.capture(words);
    assert.deepEqual([code, box.has("suite")], [1, false]);
    assert.match(err, message);
  }
  copyFileSync(probe, box.put("bin/gpucensus", "", 0o755));
  const { code, err } = await box.start(box.path("bin/gpucensus"), ["capture", "-o", "suite", "--", "true"]);
  assert.equal(code, 1);
  assert.match(err, /needs its layer.*lib\/gpucensus\/capture-layer\.so/);
});

test("the program gets its arguments and standard streams untouched", async (t) => {
  const box = capturing(t);
  const words = ["-o", "--", "", "[a,b]", "--help", "run", "++"];
  const args = ["capture", "-o", "suite", "--", "sh", "-c", 'printf "<%s>" "$@"; cat', "sh", ...words];
  const { out } = await box.start(probe, args, { input: "typed" });
  assert.equal(out, `${words.map((word) => `<${word}>`).join("")}typed`);
});
