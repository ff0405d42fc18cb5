// Captures one of this folder's programs on PoCL, and reads and runs the suite that comes of it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { rig, statuses } from "../faults/rig.js";

export const program = (name) => resolve(process.argv[4], `${name}_program`);

export function capturing(t) {
  const box = rig(t);
  delete box.env.GPUCENSUS_ROOT; // the probe must find the same driver as the program
  box.env.OPENCV_OPENCL_DEVICE = ":CPU";
  const suiteFile = "suite/suite.json";
  const capture = async (words, ...options) => {
    const ended = await box.run(["capture", "-o", "suite", ...options, "--", ...words]);
    const suite = box.has(suiteFile) ? JSON.parse(readFileSync(box.path(suiteFile), "utf8")) : { tests: [] };
    return { ...ended, name: suite.suite, tests: Object.fromEntries(suite.tests.map((one) => [one.name, one])) };
  };
  // The elements of a data file, as a typed array of this class.
  const data = (name, Elements) => {
    const file = readFileSync(join(box.path("suite"), name));
    return new Elements(new Uint8Array(file.subarray(10 + file.readUInt16LE(8))).buffer);
  };
  // Every test of the suite must end so, on a driver with these faults or on PoCL itself.
  const assertEvery = async (status, faults) => {
    if (faults) box.drive(faults);
    const { out, err } = await box.run(["run", "--api=opencl", "--suite", suiteFile, "--json"]);
    const ends = Object.entries(statuses(JSON.parse(out).devices[0]));
    assert.ok(ends.length > 0);
    assert.deepEqual(ends.filter(([, end]) => end !== status), [], err);
  };
  return { ...box, capture, data, assertEvery };
}
