// What a client can make the registry keep, and how long it can make it work.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { skipUnderSanitizers } from "./process.js";
import { serve } from "./registry.js";
import { board, report } from "./reports.js";

const properties = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`P${i}`, make(i)]));

test("refused and withdrawn reports keep no memory", { skip: skipUnderSanitizers }, async (t) => {
  const registry = await serve(t);
  const mebibytes = () => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${registry.server.pid}/status`, "utf8"))[1] / 1024;
  const { id } = await registry.submit(report());
  // Each has a mebibyte of text that no other has.
  const round = async (number) => {
    const unique = () => report({ properties: properties(64, (i) => `${number} ${i} `.padEnd(16000, "x")) });
    assert.equal((await registry.post({ ...unique(), id })).status, 409);
    const receipt = await registry.submit({ ...unique(), host: board(`${number}`) });
    await registry.api("devices");
    await registry.withdraw(receipt);
  };
  for (let i = 0; i < 20; ++i) await round(i);
  const settled = mebibytes();
  for (let i = 20; i < 80; ++i) await round(i);
  assert.ok(mebibytes() - settled < 30, `${settled} MiB became ${mebibytes()}`);
});

test("costly rules are refused, and other requests do not queue behind them", { skip: skipUnderSanitizers }, async (t) => {
  const registry = await serve(t);
  const extensions = { CL_DEVICE_EXTENSIONS: "a".repeat(16000) };
  await Promise.all(
    Array.from({ length: 150 }, (_, i) => registry.submit(report({ host: board(`${i}`), properties: extensions }))),
  );
  // Only the last term of each rule is met, and each of the others is nearly found at every place.
  const rule = (_, i) => [...Array(8).fill(`CL_DEVICE_EXTENSIONS~${"a".repeat(30)}${i}`), "type=gpu"].join("|");
  let answered = 0;
  const costly = Array.from({ length: 5 }, () =>
    registry.get("/api/v1/devices", { require: Array.from({ length: 15 }, rule) }).finally(() => ++answered),
  );
  while (!/^gpucensus_connections [6-9]$/m.test((await registry.get("/metrics")).text));
  await registry.submit(report({ host: board("Another") }));
  assert.deepEqual([(await registry.api("check", { require: "fp32=ok" })).total, answered], [151, 0]);

  const { status, json } = await Promise.race(costly);
  assert.deepEqual([status, json.field], [400, "require"]);
  costly.forEach((pending) => pending.catch(() => {}));
  await registry.server.stop("SIGKILL");
});
