// Any order of submissions, deletions, hiding and blocking gives the catalog that `rebuild` gives.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bearer, serve } from "./registry.js";
import { randomReport, report, seeded } from "./reports.js";

const seeds = process.env.SEEDS?.split(",").map(Number) ?? [1, 2, 3];

for (const seed of seeds) {
  test(`the catalog equals its rebuild (seed ${seed})`, async (t) => {
    const random = seeded(seed);
    const registry = await serve(t);
    const submitters = [1, 2, 3, 4, bearer(await registry.command("token", "create", "lab"))];
    const receipts = [];
    const submit = async () => {
      const { status, json } = await registry.post(randomReport(random), random.pick(submitters));
      if (status !== 403) receipts.push(json);
    };
    const withdraw = async () => {
      const [receipt] = receipts.splice(random.below(receipts.length), 1);
      if (receipt) assert.equal((await registry.withdraw(receipt)).status, 204);
    };

    for (let step = 0; step < 60; ++step) {
      // Several at once, so that they share a transaction.
      await Promise.all(Array.from({ length: 1 + random.below(5) }, () => (random() < 0.7 ? submit() : withdraw())));
      await registry.api("devices");
      if (step % 10 === 9) await registry.command("hide", random.pick(receipts).id);
      if (step === 25) await registry.command("block", random.pick(receipts).id);
      if (step === 45) await registry.command("block", "--undo", await registry.command("block"));
    }
    await registry.command("hide", "--undo", (await registry.command("hide")).split("\n")[0]);
    const { devices } = await registry.assertEqualsRebuild();
    assert.ok(devices.total >= 5);

    while (receipts.length) await withdraw();
    assert.equal((await registry.assertEqualsRebuild()).devices.total, 0);
  });
}

test("older votes count again when the recent ones are withdrawn", async (t) => {
  const registry = await serve(t);
  const receipts = [];
  for (let i = 1; i <= 60; ++i) receipts.push(await registry.submit(report({ results: { fp32: i } }), i));
  assert.equal((await registry.onlyDevice()).figures.fp32, 48, "the median of the latest 25");
  await Promise.all(receipts.slice(21).map((receipt) => registry.withdraw(receipt)));
  assert.equal((await registry.onlyDevice()).figures.fp32, 11);
  await registry.assertEqualsRebuild();
});
