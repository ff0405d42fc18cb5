// A tuned shape fails alone, a plain one does not, and a figure says how it was taken.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { describe, it } from "node:test";
import { rig } from "./rig.js";

// A program's text holds the SHAPE lines of its own shapes alone.
const TUNED = "SHAPE(16, 1)";
const PLAIN = "SHAPE(1, 1)";

const resultOf = async (t, faults, workload, ...args) => (await rig(t).survey(faults, workload, ...args)).results[0];
const UNHURRIED = "--timeout=600"; // gives tuned shapes 100 s, so that a busy machine loses none
const widthsOf = (result) => Object.keys(result.metrics).filter((name) => name.startsWith("width"));

describe("shapes", { concurrency: 2 }, () => {
  const failures = {
    "does not compile": { build: -11, only: TUNED, message: "error: too many registers" },
    "gives CL_OUT_OF_RESOURCES in its build": { build: -5, only: TUNED },
    "gives CL_INVALID_BINARY in its build": { build: -42, only: TUNED },
    "gives an unknown code in its build": { build: -9999, only: TUNED },
    "crashes the compiler": { build: "crash", only: TUNED },
  };
  for (const [name, faults] of Object.entries(failures)) {
    it(`a tuned shape that ${name} is lost alone, and the result says so`, async (t) => {
      const result = await resultOf(t, faults, "vector_add", UNHURRIED);
      assert.deepEqual([result.status, result.sizing], ["ok", "shortened"], result.detail);
      assert.deepEqual(widthsOf(result), ["width1", "width2", "width4"]);
      assert.match(result.detail, faults.build === "crash" ? /a tuned shape was left out/ : /shape 16x1 was left out/);
    });
  }

  it("a plain shape that does not compile fails the workload", async (t) => {
    assert.equal((await resultOf(t, { build: -11, only: PLAIN }, "vector_add")).status, "compile_error");
  });

  for (const step of ["build", "launch"]) {
    it(`on a CPU, tuned shapes whose first ${step} never ends leave the plain shape's figure, marked as shortened`, async (t) => {
      const result = await resultOf(t, { [step]: "hang", only: TUNED }, "vector_add");
      assert.deepEqual([result.status, result.sizing], ["ok", "shortened"]);
      assert.match(result.variant, /^shape 1x1/);
    });
  }

  it("a shape that the kernel file leaves out for the device is no loss", async (t) => {
    const result = await resultOf(t, {}, "histogram", UNHURRIED);
    assert.equal(result.status, "ok");
    assert.doesNotMatch(result.detail ?? "", /left out/);
  });

  it("wrong output from a tuned shape alone is wrong", async (t) => {
    const result = await resultOf(t, { idle_in: TUNED }, "vector_add", UNHURRIED);
    assert.equal(result.status, "wrong");
    assert.match(result.detail, /shape 4x1/);
  });

  it("build_ms counts the plain program and the tuned one", async (t) => {
    assert.ok((await resultOf(t, { build_ms: 300 }, "vector_add")).metrics.build_ms >= 600);
  });

  it("a frame takes no less time than its kernel, and a chosen size is marked", async (t) => {
    const { metrics, sizing } = await resultOf(t, {}, "erode3", "--size=640x480");
    assert.ok(metrics.frame_ms >= metrics.kernel_ms, JSON.stringify(metrics));
    assert.equal(sizing, "chosen");
  });

  it("a chosen size is timed even where the search for a shape stops short of it", async (t) => {
    const result = await resultOf(t, { launch_ms: 30 }, "erode3", "--size=2001x1003");
    assert.deepEqual([result.status, result.size, result.sizing], ["ok", "2001x1003", "chosen"]);
  });
});

it("a figure taken while other programs keep every core busy is marked as disturbed", async (t) => {
  for (let i = 0; i < 2 * availableParallelism(); ++i) {
    // Each has a session of its own, since Linux may share the cores out by session.
    const rival = spawn("timeout", ["60", "sh", "-c", "while :; do :; done"], { detached: true, stdio: "ignore" });
    t.after(() => rival.kill());
  }
  const result = await resultOf(t, {}, "fp32");
  assert.deepEqual([result.status, result.disturbed], ["ok", true]);
});
