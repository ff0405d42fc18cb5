// Datasette, serving the rows of a registry's device list: immutable, indexed and without facets.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { listening, run } from "../../server/process.js";

export async function startDatasette(programs, folder, items) {
  writeFileSync(join(folder, "items.json"), JSON.stringify(items));
  const input = readFileSync(new URL("datasette.sql", import.meta.url));
  const { code, err } = await run([join(programs, "sqlite3"), "list.db"], { cwd: folder, input });
  assert.equal(code, 0, err);
  const settings = ["--setting", "suggest_facets", "off", "--setting", "sql_time_limit_ms", "60000"];
  const command = [join(programs, "datasette"), "--immutable", join(folder, "list.db"), "--port", "0", ...settings];
  return listening(command, /running on (\S+) /, { keepLog: false });
}

// The request that gives the rows which this query gives on a registry.
export function datasettePath(extension, { q, sort, limit, ...exact }) {
  const query = { ...exact, ...(q && { name__contains: q }), _sort_desc: sort, _size: limit };
  return `/list/devices${extension}?${new URLSearchParams(query)}`;
}
