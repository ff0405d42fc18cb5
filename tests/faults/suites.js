// Suites for tests: a copy of the example, and small ones that are made on the spot.
import { cpSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function copyExample(machine) {
  cpSync(fileURLToPath(new URL("../../docs/examples/camera", import.meta.url)), machine.path("camera"), { recursive: true });
  return "camera/suite.json";
}

export function edit(machine, name, from, to) {
  machine.put(name, readFileSync(machine.path(name), "utf8").replace(from, to));
}

export function npy(descr, shape, elements, order = "False") {
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape},), }`.padEnd(117) + "\n";
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}`, "latin1"), Buffer.from(elements.buffer)]);
}

export const floats = (...values) => npy("<f4", values.length, Float32Array.from(values));
export const readFloats = (path) => [...new Float32Array(Uint8Array.from(readFileSync(path).subarray(128)).buffer)];

// Writes the suite `own`. Each test has a name and the source own.cl unless it says otherwise.
export function ownSuite(machine, tests, files = {}) {
  for (const [name, content] of Object.entries(files)) machine.put(`own/${name}`, content);
  const filled = tests.map((test, i) => ({ name: `t${i}`, source: "own.cl", ...test }));
  machine.put("own/suite.json", JSON.stringify({ suite: "own", tests: filled }));
  return "own/suite.json";
}
