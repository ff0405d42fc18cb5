// Suites captured from the distribution's OpenCV and CLBlast.
import assert from "node:assert/strict";
import { test } from "node:test";
import { thorough } from "../faults/rig.js";
import { capturing, program } from "./capturing.js";

const outputs = (one) => one.args.filter((argument) => argument.out && argument.out !== argument.in);

test("OpenCV's byte pointers get their true types, also when its cache is warm", async (t) => {
  const box = capturing(t);
  const words = [program("opencv"), "median", "to_grey", "resize", "sobel", "float_filter"];
  const alone = await box.start(words[0], words.slice(1), { env: box.env });
  const { code, out, err, tests } = await box.capture(words);
  assert.equal(code, 0, err);
  assert.equal(out, alone.out);
  assert.doesNotMatch(err, /left out/);

  const found = Object.values(tests).flatMap(outputs);
  assert.deepEqual(found.map((one) => one.dtype), ["uint8", "float32", "int16", "uint8", "uint8", "float32"]);
  assert.deepEqual(found.filter((one) => !one.rtol).map((one) => one.atol), [0, 1, 1, 0]);
  assert.equal(found[5].rtol, 1e-4);
  assert.ok(found[5].atol > 1e-5 && found[5].atol < 1e-4);
  await box.assertEvery("ok");
  await box.assertEvery("wrong", { work: "half" });
});

test("CLBlast's `real` is float or double, and double is a need", async (t) => {
  const box = capturing(t);
  const { code, err, tests } = await box.capture([program("clblast"), "saxpy", "daxpy"]);
  assert.equal(code, 0, err);
  const summary = (one) => [outputs(one)[0].dtype, one.needs?.includes("ext:cl_khr_fp64") ?? false];
  assert.deepEqual(Object.values(tests).map(summary), [["float32", false], ["float64", true]]);
  await box.assertEvery("wrong", { work: "none" });
});

for (const name of ["opencv", "clblast"]) {
  test(`every launch of the ${name} program passes, and fails on a driver that does nothing`, thorough, async (t) => {
    const box = capturing(t);
    const { code, err } = await box.capture([program(name)]);
    assert.equal(code, 0, err);
    assert.doesNotMatch(err, /left out/);
    await box.assertEvery("ok");
    await box.assertEvery("wrong", { work: "none" });
  });
}
