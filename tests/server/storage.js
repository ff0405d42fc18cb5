// Reports and other programs for the tests that look at the database's files.
import { randomBytes } from "node:crypto";
import { once } from "node:events";

import { start } from "./process.js";
import { report } from "./reports.js";

// It takes about 8 kB on disk, since its noise does not compress.
export const bulkyReport = () => report({ properties: { NOISE: randomBytes(8000).toString("hex") } });

// Opens a read transaction from the sqlite3 shell, as an operator might. Gives the function that ends it.
export async function holdSnapshot(t, registry) {
  const shell = start(t, ["sqlite3", "-readonly", registry.db]);
  shell.stdin.write("BEGIN; SELECT count(*) FROM reports;\n");
  await once(shell.stdout, "data");
  return () => shell.stdin.end();
}
