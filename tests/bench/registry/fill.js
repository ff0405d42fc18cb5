// Databases of synthetic reports, filled through `gpucensus-server import`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";

import { seeded } from "../../server/reports.js";
import { exportLines } from "./synthetic.js";

const reportsPerImport = 20000; // an import is one transaction, whose log takes as much disk again

// Makes `file` unless it exists: a copy of `base`, if there is one, with reports `from` up to `to` added.
export async function fill(binary, { file, base, from = 0, to, reportOf }) {
  if (existsSync(file)) return;
  const partial = `${file}.partial`;
  for (const suffix of ["", "-wal", "-shm"]) rmSync(partial + suffix, { force: true });
  if (base) copyFileSync(base, partial);
  const random = seeded(to);
  for (let start = from; start < to; start += reportsPerImport) {
    console.error(`Filling ${file}: ${start} of ${to}`);
    const child = spawn(binary, ["import", "--db", partial], { stdio: ["pipe", "ignore", "inherit"] });
    const lines = exportLines(start, Math.min(to, start + reportsPerImport), (i) => reportOf(i, random));
    const [[code]] = await Promise.all([once(child, "close"), pipeline(lines, child.stdin)]);
    assert.equal(code, 0);
  }
  renameSync(partial, file);
  rmSync(`${partial}-lock`);
}
