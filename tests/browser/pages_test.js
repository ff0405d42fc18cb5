// Goes through the pages in Chromium, as a visitor would.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bearer, sample, serve } from "../server/registry.js";
import { board, report } from "../server/reports.js";
import { assertAccessible, desktop, follow, open, phone } from "./browser.js";
import { hostile, markup, reports } from "./reports.js";

const rock = "Radxa ROCK 5B · Mali-G610";
const galaxy = "Samsung SM-G991B · Mali-G78";
const onePlus = "OnePlus IN2023 · Adreno 650";

async function filled(t) {
  const registry = await serve(t);
  await registry.submitEach(...reports);
  return registry;
}

const link = (page, name) => page.getByRole("link", { name }).first();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const row = (page, name) => page.getByRole("row", { name }).first();
const listed = (page) => page.locator("tbody th > a").allTextContents();
const query = (page) => new URL(page.url()).searchParams;
const shows = async (locator, pattern) => assert.match(await locator.innerText(), pattern);

async function search(page, words) {
  await page.locator("[name=q][type=search]").fill(words);
  await follow(page.locator("[name=q][type=search]"), "Enter");
}

test("an empty registry says how to add the first device, and takes pasted text, then gives it back", async (t) => {
  const registry = await serve(t);
  const page = await open(t, registry);
  await page.goto("/");
  await shows(page.locator("main"), new RegExp(`No devices yet[^]*gpucensus --submit ${registry.server.url}`));
  await assertAccessible(page);

  await follow(link(page, "submit page"));
  await page.getByLabel("paste").fill("me@home:~$ clinfo\n" + sample("clinfo.txt").slice(0, 900));
  await page.getByLabel("Model").fill("Board 9");
  await follow(button(page, "Submit"));
  await shows(page.getByRole("alert"), /Nothing was stored.*cut off/);
  assert.match(await page.getByLabel("paste").inputValue(), /^me@home/);
  await assertAccessible(page);

  await page.getByLabel("paste").fill(sample("clinfo.txt"));
  await follow(button(page, "Submit"));
  const token = await page.locator("#delete-token").innerText();
  await assertAccessible(page);
  await follow(link(page, "Board 9"));
  await shows(page.locator(".answer"), /claimed/);

  await follow(page.locator("#reports a"));
  await page.getByLabel("Delete token").fill(token);
  await follow(button(page, "Withdraw this report"));
  await shows(page.locator("h1"), /Withdrawn/);
  assert.deepEqual(await registry.names(), []);
});

test("a dropped report is stored once, with the token that the registry asks for", async (t) => {
  const registry = await serve(t, ["--require-token"]);
  const token = await registry.command("token", "create", "lab");
  const page = await open(t, registry);
  const text = JSON.stringify(report());
  for (const [typed, answer] of [
    ["a guess", /Nothing was stored.*token/],
    [token, /Thank you/],
    [token, /Already here/],
  ]) {
    await page.goto("/submit");
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], "report.json"));
      return transfer;
    }, text);
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await page.getByLabel("Submit token").fill(typed);
    await follow(button(page, "Submit"));
    await shows(page.locator("main"), answer);
  }
  assert.equal((await registry.onlyDevice()).support, "verified");
});

for (const [visitor, options] of [
  ["on a desktop", desktop],
  ["on a phone without JavaScript", { ...phone, javaScriptEnabled: false }],
]) {
  test(visitor, async (t) => {
    const page = await open(t, await filled(t), options);

    await t.test("search finds a GPU, a chip and a model", async () => {
      await page.goto("/");
      for (const [words, name] of [
        ["g610", rock],
        ["adreno 650", onePlus],
        ["SM-G991", galaxy],
      ]) {
        await search(page, words);
        assert.deepEqual(await listed(page), [name]);
      }
      await search(page, "voodoo");
      await shows(page.locator(".empty"), /No device matches/);
    });

    await t.test("filters and the order add up, live in the address, and can be undone", async () => {
      const filter = async (name) => {
        if (options !== desktop) await page.locator(".facets summary").click();
        await follow(link(page.locator(".facets"), name));
      };
      await page.goto("/");
      await filter("verified");
      await filter("phone");
      await page.getByLabel("Order").selectOption("fp32");
      await follow(button(page, "Sort"));
      assert.deepEqual(await listed(page), [galaxy, onePlus]);
      assert.deepEqual(Object.fromEntries(query(page)), { support: "verified", kind: "phone", sort: "fp32" });
      await filter("phone");
      assert.deepEqual(await listed(page), ["NVIDIA T4", galaxy, onePlus]);
    });

    await t.test("ticked devices are compared, in full or by their differences", async () => {
      await page.goto("/");
      for (const name of [rock, galaxy]) await page.getByLabel(`Compare ${name}`).check();
      await follow(button(page, "Compare"));
      await shows(row(page, "median3"), /3,000[^]*wrong output/);
      await shows(row(page, "cl_khr_fp16"), /yes\s+yes/);
      await follow(link(page, "Differences only"));
      assert.equal(await row(page, "cl_khr_fp16").count(), 0);
      await search(page, "adreno");
      await follow(link(page, onePlus));
      await shows(row(page, "cl_khr_fp16"), /yes\s+yes\s+no/);
      await follow(link(page, `Remove ${galaxy}`));
      await shows(row(page, "cl_khr_fp16"), /fp16\s+yes\s+no/);
      assert.equal(query(page).get("differences"), "true");
    });

    await t.test("a check gives verdicts with reasons, and sends a misspelt rule back", async () => {
      await page.goto("/check");
      await page.getByLabel("type rules").fill("ext:cl_khr_fp16\nmedain3=ok");
      await follow(button(page, "Check"));
      await shows(page.getByRole("alert"), /median3/);
      await page
        .getByLabel("type rules")
        .fill((await page.getByLabel("type rules").inputValue()).replace("medain", "median"));
      await follow(button(page, "Check"));
      await shows(row(page, galaxy), /yes/);
      await shows(row(page, rock), /no\s+median3=ok/);
      await shows(row(page, onePlus), /no\s+ext:cl_khr_fp16/);

      await page.getByLabel("type rules").clear();
      await page.getByLabel("CUDA capability").check();
      await follow(button(page, "Check"));
      await shows(row(page, "NVIDIA T4"), /yes/);
      await shows(row(page, galaxy), /no\s+api=cuda/);
    });
  });
}

test("a device's page shows what broke on which driver, and its curve under load", async (t) => {
  const page = await open(t, await filled(t));
  await page.goto("/regressions");
  await follow(link(page, `median3 on ${rock}`));
  await shows(page.locator(".answer"), /partial[^]*1 failed/);
  await shows(row(page.locator(".grid"), "median3"), /wrong output\s+ok\s+2,000/);
  await follow(link(page.locator("#drivers"), "38.0"));
  await shows(page.locator(".answer"), /verified/);
  await page.getByLabel("Filter the properties").fill("local_mem");
  assert.deepEqual(await page.locator("#properties :is(tbody th, li):visible").allInnerTexts(), [
    "CL_DEVICE_LOCAL_MEM_SIZE",
  ]);

  await follow(link(page.locator("#results"), "launch"));
  assert.deepEqual((await listed(page)).slice(0, 2), ["NVIDIA T4", galaxy]);
  await follow(link(page, galaxy));
  await shows(page.locator("#launch"), /60.0 µs[^]*faster than 75%/);
  await shows(page.locator("#sustained"), /62% of its peak fp32 rate after 60 s/);
});

test("the keyboard alone gets from the search box to a comparison", async (t) => {
  const page = await open(t, await filled(t));
  const focused = page.locator(":focus");
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 40; ++presses) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  };
  await page.goto("/");
  await tabTo(".skip");
  await focused.press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.type("mali");
  await follow(focused, "Enter");
  await tabTo(".facets a[href*=board]");
  await follow(focused, "Enter");
  await tabTo(".pick input");
  await focused.press("Space");
  await tabTo(".tray button");
  await follow(focused, "Enter");
  await shows(page.locator(".versus thead"), /ROCK 5B/);
});

for (const [look, options] of [
  ["light, at a desktop's width", desktop],
  ["dark, at a phone's width", { ...phone, colorScheme: "dark" }],
]) {
  test(`every page passes axe, fits, and keeps markup as text: ${look}`, async (t) => {
    const registry = await filled(t);
    const page = await open(t, registry, options);
    const idOf = async (q) => (await registry.onlyDevice({ q })).id;
    const ids = await Promise.all(["onerror", "g610", "SM-G991", "T4"].map(idOf));
    const typed = encodeURIComponent(markup);
    const withMarkup = [
      "/",
      `/?q=${typed}&vendor=${typed}`,
      `/devices/${ids[0]}`,
      `/reports/${hostile.id}`,
      `/compare?id=${ids.join("&id=")}`,
      `/compare?q=${typed}`,
      "/check?profile=fp16-inference",
      `/check?require=${typed}`,
      "/features",
      "/workloads/median3",
    ];
    for (const path of [...withMarkup, `/devices/${ids[1]}`, "/workloads", "/regressions", "/submit", "/nowhere"]) {
      await page.goto(path);
      if (withMarkup.includes(path)) assert.ok((await page.locator("main").textContent()).includes(markup), path);
      assert.equal(await page.locator("[onerror], main img").count(), 0, path);
      await assertAccessible(page);
    }
  });
}

test("a suite's page shows each failure's kind and driver, and fits a phone", async (t) => {
  const registry = await serve(t);
  const digest = "1".repeat(64);
  const body = JSON.stringify({ suite: "camera", tests: ["nv21", "softmax"].map((name) => ({ name, digest })) });
  const headers = bearer(await registry.command("token", "create", "lab"));
  assert.equal((await registry.send("POST", "/api/v1/suites", { body, headers })).status, 201);
  const timed = { value: 2, unit: "ms", digest };
  await registry.submitEach(
    report({ driver: "44.0", results: { "camera/nv21": timed, "camera/softmax": { status: "wrong", digest } } }),
    report({ host: board("Other"), results: { "camera/nv21": timed, "camera/softmax": timed } }),
  );
  const page = await open(t, registry, phone);
  await page.goto("/suites/camera");
  await shows(row(page, rock), /44\.0[^]*wrong/);
  await assertAccessible(page);
  await follow(link(page, "nv21"));
  await shows(page.locator("h1"), /camera\/nv21/);
  await assertAccessible(page);
});
