// Chromium, and the faults that no page may have. Without Chromium, the test that imports this is skipped.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
if (!existsSync(executablePath)) {
  console.log(`Skipped: there is no ${executablePath}. Set CHROMIUM to the browser's path.`);
  process.exit(77);
}
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = { viewport: { width: 360, height: 740 } };

// A tab, which fails its test on a console error, a dialog or a request to another host.
export async function open(t, registry, options = desktop) {
  const baseURL = registry.server.url;
  const page = await browser.newPage({ baseURL, ...options });
  const faults = [];
  const refused = new Set(); // Chromium logs a refusal's status, though its page is as it should be
  page.on("response", (response) => {
    if (response.request().isNavigationRequest() && Math.floor(response.status() / 100) === 4)
      refused.add(response.url());
  });
  page.on("console", (message) => {
    const isRefusal = refused.has(message.location().url.split("#")[0]) && /status of 4/.test(message.text());
    if (["error", "warning"].includes(message.type()) && !isRefusal) faults.push(message.text());
  });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(`${baseURL}/`) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export async function assertAccessible(page) {
  await page.waitForLoadState();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
  const found = violations.map(({ id, impact, nodes }) => `${id} (${impact}): ${nodes[0].html}`);
  assert.deepEqual(found, [], page.url());
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.equal(excess, 0, `${page.url()} scrolls sideways`);
}

// Clicks, or presses a key, and waits for the page that this leads to.
export async function follow(target, key) {
  await Promise.all([target.page().waitForEvent("load"), key ? target.press(key) : target.click()]);
}
