// Puts servers under load with wrk, in turns, so that whatever else the machine does falls on all alike.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { run } from "../../server/process.js";

const script = fileURLToPath(new URL("requests.lua", import.meta.url));
let runs = 0;

function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function once({ server, file }, { seconds, clients }) {
  const before = cpuSeconds(server.pid);
  const options = ["-t1", `-c${clients}`, `-d${seconds}s`, "--timeout=60s", "-s", script];
  const { out, err } = await run(["wrk", ...options, server.url, "--", file, `${++runs}`]);
  assert.match(out, /"errors":0}/, `${file}: ${out}${err}`);
  return { ...JSON.parse(out.slice(out.indexOf("{"))), cpu: cpuSeconds(server.pid) - before };
}

// A job is a server and a file for requests.lua. Gives each job's requests a second, and the server's
// milliseconds of processor time for a request.
export async function sideBySide(jobs, { rounds, seconds = 1, clients = 4 }) {
  const totals = jobs.map(() => ({ requests: 0, seconds: 0, cpu: 0 }));
  for (let round = 0; round < rounds; ++round) {
    for (const [i, job] of jobs.entries()) {
      const result = await once(job, { seconds, clients });
      for (const key in totals[i]) totals[i][key] += result[key];
    }
  }
  return totals.map(({ requests, seconds, cpu }) => ({ rate: requests / seconds, ms: (1000 * cpu) / requests }));
}
