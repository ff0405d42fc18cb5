// `apply`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

import { sandbox } from "./sandbox.js";

const data = (name) => fileURLToPath(new URL(`../kernels/data/${name}`, import.meta.url));
const identity = ["--weights", Array.from({ length: 25 }, (_, i) => Number(i === 12)).join(",")];

function applier(t) {
  const box = sandbox(t);
  const apply = async (workload, input, ...more) => {
    const done = await box.run(["apply", workload, input, "out.png", ...more]);
    const path = join(box.folder, "out.png");
    const png = existsSync(path) ? readFileSync(path) : undefined;
    return { ...done, png, size: png && `${png.readUInt32BE(16)}x${png.readUInt32BE(20)}` };
  };
  return { ...box, apply };
}

test("a filter gives the pixels that it defines, from 1x1 up", async (t) => {
  const { apply, write } = applier(t);
  write("speck.pgm", "P2\r\n4 1\r\n255\r\n9 200 9 9\r\n");
  write("wide.pgm", "P2 4 1 255 200 200 200 9\n");
  assert.deepEqual((await apply("dilate3", "speck.pgm")).png, (await apply("convolve5", "wide.pgm", ...identity)).png);
  write("dot.pgm", "P2 1 1 255 77\n");
  assert.equal((await apply("resize", "dot.pgm")).size, "1x1");
  assert.equal((await apply("resize", data("camera.png"), "--size", "700x30")).size, "700x30");
});

test("a colour photograph is made grey and upright, and it says so", async (t) => {
  const { code, err, size } = await applier(t).apply("median3", data("turned.jpg"));
  assert.deepEqual([code, size], [0, "16x24"]);
  assert.match(err, /colour was converted to grey/);
  assert.match(err, /turned upright/);
});

test("harris and fast9 mark corners, and leave a flat picture as it is", async (t) => {
  const { apply, write } = applier(t);
  write("flat.pgm", `P5 40 40 255\n${"x".repeat(1600)}`);
  for (const [input, marked] of [[data("camera.png"), true], ["flat.pgm", false]]) {
    const plain = (await apply("convolve5", input, ...identity)).png;
    for (const workload of ["harris", "fast9"]) {
      const { code, png } = await apply(workload, input);
      assert.deepEqual([code, !png.equals(plain)], [0, marked]);
    }
  }
});

test("bad input names its cause and writes nothing", async (t) => {
  const { apply, write } = applier(t);
  write("cut.png", readFileSync(data("camera.png")).subarray(0, 5000));
  for (const [args, exit, cause] of [
    [["median3", "cut.png"], 1, /cut\.png.*cut off/],
    [["median3", "absent.png"], 1, /absent\.png/],
    [["fp32", "cut.png"], 2, /erode3/],
    [["convolve5", "cut.png", "--weights", "1,2"], 2, /25 numbers/],
  ]) {
    const { code, err, png } = await apply(...args);
    assert.deepEqual([code, png], [exit, undefined]);
    assert.match(err, cause);
  }
});
