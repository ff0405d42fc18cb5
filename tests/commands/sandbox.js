// Runs the probe named on the command line in a folder, and with a home, of one test's own.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const probe = resolve(process.argv[2]);
// Compiling is most of a first survey, so all tests share PoCL's usual cache.
export const kernelCache =
  process.env.POCL_CACHE_DIR ?? join(process.env.XDG_CACHE_HOME ?? `${homedir()}/.cache`, "pocl/kcache");
export const sample = (name) => readFileSync(new URL(`../schema/samples/${name}`, import.meta.url), "utf8");

export function sandbox(t) {
  const folder = mkdtempSync(join(tmpdir(), "gpucensus-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const start = (program, args, { env = {}, input = "" } = {}) =>
    new Promise((done) => {
      const usual = { PATH: process.env.PATH, HOME: folder, POCL_CACHE_DIR: kernelCache };
      const options = { cwd: folder, env: { ...usual, ...env }, maxBuffer: Infinity };
      const child = execFile(program, args, options, (_, out, err) =>
        done({ code: child.exitCode, out, err }),
      );
      child.stdin.on("error", () => {}).end(input);
    });
  const run = (args, options) => start(probe, args, options);
  const write = (name, text) => writeFileSync(join(folder, name), text);
  // Saves a report of its own id under this name, and gives the id.
  const report = async (name, input = sample("clinfo.txt")) => {
    const { out } = await run(["import", "-", `--model=${name}`], { input });
    write(name, out);
    return JSON.parse(out).id;
  };
  return { folder, start, run, write, report };
}
