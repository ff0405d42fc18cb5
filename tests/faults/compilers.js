// Headers that make the fake OpenCL library's compiler another one, and surveys on it.
import { readFileSync } from "node:fs";
import { query, rig } from "./rig.js";

const header = (name) => readFileSync(new URL(`../fakes/compilers/${name}`, import.meta.url), "utf8");

export const EMBEDDED = { [query.profile]: "EMBEDDED_PROFILE" };
export const SUBGROUPS = {
  header: header("subgroups.h"),
  [query.extensions]: "cl_khr_subgroups cl_khr_subgroup_shuffle",
};

// As far off as the full profile allows, upward (`lean` is 1) or downward (-1), and then `extraUlp` further.
export const inexact = (lean, extraUlp = 0) => ({
  header: `#define LEAN (${lean})\n#define EXTRA_ULP ${extraUlp}\n${header("inexact.h")}`,
  divisors: "INEXACT_DIVISOR",
});

// The faults of a compiler that reads a call such as "exp(x)" as `meaning`, on top of those of `base`.
export const redefine = (call, meaning, base = {}) => ({
  ...base,
  header: `${base.header ?? ""}\n#undef ${call.split("(")[0]}\n#define ${call} ${meaning}`,
});

// The results of a survey on a driver with these faults, where `header` is the text itself.
export async function resultsOn(t, faults, only) {
  const machine = rig(t);
  const file = faults.header && { header: machine.put("compiler.h", faults.header) };
  return (await machine.survey({ ...faults, ...file }, only)).results;
}
