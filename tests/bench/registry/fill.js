// Databases of synthetic reports, filled through `gpucensus-server import`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";

import { run } from "../../server/process.js";
import { seeded } from "../../server/reports.js";
import { exportLines } from "./synthetic.js";

const reportsPerImport = 20000; // an import is one transaction, whose log takes as much disk again

// Makes `file` unless it exists, with `count` reports.
export async function fill(binary, { file, count, reportOf }) {
  if (existsSync(file)) return;
  const partial = `${file}.partial`;
  for (const suffix of ["", "-wal", "-shm"]) rmSync(partial + suffix, { force: true });
  const random = seeded(count);
  for (let start = 0; start < count; start += reportsPerImport) {
    console.error(`Filling ${file}: ${start} of ${count}`);
    const child = spawn(binary, ["import", "--db", partial], { stdio: ["pipe", "ignore", "inherit"] });
    const lines = exportLines(start, Math.min(count, start + reportsPerImport), (i) => reportOf(i, random));
    const [[code]] = await Promise.all([once(child, "close"), pipeline(lines, child.stdin)]);
    assert.equal(code, 0);
  }
  renameSync(partial, file);
  rmSync(`${partial}-lock`);
}

// Makes `file` unless it exists, with ten times the reports of `base`.
export async function tenfold(sqlite, { file, base }) {
  if (existsSync(file)) return;
  const partial = `${file}.partial`;
  copyFileSync(base, partial);
  const script = readFileSync(new URL("tenfold.sql", import.meta.url), "utf8");
  const input = `ATTACH '${base.replaceAll("'", "''")}' AS original;\n${script}`;
  const { code, err } = await run([sqlite, "-bail", partial], { input });
  assert.equal(code, 0, err);
  renameSync(partial, file);
}
