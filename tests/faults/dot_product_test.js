// int8_dot times each vendor's dot-product instruction where the driver has it, and says which it timed.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { resultsOn } from "./compilers.js";
import { query } from "./rig.js";

describe("int8_dot", { concurrency: 2 }, () => {
  const dot = (a, b) => ["x", "y", "z", "w"].map((lane) => `(uint)${a}.${lane} * ${b}.${lane}`).join(" + ");
  const ofWords = dot("as_uchar4(a)", "as_uchar4(b)");
  const instructions = {
    khr: [
      "cl_khr_integer_dot_product",
      `#if __OPENCL_C_VERSION__ >= 300
       #define __opencl_c_integer_dot_product_input_4x8bit_packed 1
       #define dot_4x8packed_uu_uint(a, b) (${ofWords})
       #endif`,
    ],
    qcom: [
      "cl_qcom_dot_product8",
      `#define cl_qcom_dot_product8 1
       #define qcom_udot8_acc(a, b, sum) add_sat((int)(${ofWords}), (int)(sum))`,
    ],
    arm: [
      "cl_arm_integer_dot_product_int8",
      `#define cl_arm_integer_dot_product_int8 1
       #define arm_dot(a, b) (${dot("(a)", "(b)")})`,
    ],
  };
  const methods = ({ metrics }) => Object.keys(metrics).filter((name) => name !== "build_ms");

  for (const [name, [extension, header]] of Object.entries(instructions)) {
    it(`times the instruction of ${extension}, and names what it timed`, async (t) => {
      const [result] = await resultsOn(t, { header, [query.extensions]: extension }, "int8_dot");
      assert.equal(result.status, "ok", result.detail);
      assert.deepEqual(methods(result), [name, "shifts"]);
      assert.match(result.variant, new RegExp(` by (${name}|shifts), `));
    });
  }

  it("keeps to shifts where only the compiler knows an extension, or lacks its function", async (t) => {
    const [extension, header] = instructions.qcom;
    for (const faults of [{ header }, { header: "#define cl_qcom_dot_product8 1", [query.extensions]: extension }]) {
      const [result] = await resultsOn(t, faults, "int8_dot");
      assert.equal(result.status, "ok", result.detail);
      assert.deepEqual(methods(result), ["shifts"]);
    }
  });
});
