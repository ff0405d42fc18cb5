// Follows the pages' links without a browser, through registries of random reports.
import assert from "node:assert/strict";
import { test } from "node:test";

import { request } from "../server/process.js";
import { serve } from "../server/registry.js";
import { board, randomReport, report, seeded } from "../server/reports.js";
import { reports } from "./reports.js";

const all = (text, pattern) =>
  [...text.matchAll(pattern)].map(([, found]) => found.replaceAll("&amp;", "&").replaceAll("&apos;", "'"));
const links = (text) => all(text, /(?:href|src)="(\/[^"#]*)/g);
const devices = (text) => all(text, /<th scope="row"><a href="\/devices\/([^"#]+)/g);

for (const [seed, count] of [
  [1, 0],
  [2, 40],
  [3, 80],
]) {
  test(`no link leads to an error, with ${count} random reports`, async (t) => {
    const random = seeded(seed);
    const registry = await serve(t);
    if (count > 0) await registry.submitEach(...reports);
    for (let i = 0; i < count; ++i) await registry.submit(randomReport(random), 1 + random.below(4));

    // Filters combine without end, so of the addresses with a query only a random few are followed,
    // and those whose rules are made of a driver's words.
    const features = await request(`${registry.server.url}/features`);
    const plain = ["/", ...links(features.text).filter((path) => path.includes("require="))];
    const filtered = ["/check?profile=realtime-1080p"];
    const seen = new Set(plain);
    for (let left = 200; plain.length > 0 || (filtered.length > 0 && left-- > 0);) {
      const path = plain.pop() ?? filtered.splice(random.below(filtered.length), 1)[0];
      const { status, headers, text } = await request(registry.server.url + path);
      assert.equal(status, 200, path);
      if (!headers["content-type"].startsWith("text/html")) continue;
      assert.doesNotMatch(text, /\b(nan|inf|null)\b|\{%|<style| style="|<script>/, path);
      for (const next of links(text)) {
        if (!seen.has(next)) (next.includes("?") ? filtered : plain).push(next);
        seen.add(next);
      }
    }
    for (const { id } of (await registry.api("devices")).items) assert.ok(seen.has(`/devices/${id}`), id);
    assert.ok(seen.has("/workloads/median3"));
  });
}

test("page after page, a list shows the devices of its JSON twin", async (t) => {
  const registry = await serve(t);
  await registry.submitEach(...reports);
  for (const start of [
    "/?limit=2",
    "/?limit=2&api=opencl&sort=-fp32",
    "/check?limit=2&require=fp32>500",
    "/workloads/launch?limit=2",
  ]) {
    const shown = [];
    let total;
    for (let path = start; path;) {
      const { text } = await request(registry.server.url + path);
      const { json } = await registry.get(all(text, /rel="alternate"[^>]*href="([^"]+)/g)[0]);
      assert.deepEqual(
        devices(text),
        json.items.map((item) => item.id),
        path,
      );
      shown.push(...devices(text));
      total = json.total;
      [path] = all(text, /rel="next" href="([^"]+)/g);
    }
    assert.ok(total > 2, start);
    assert.equal(new Set(shown).size, total, start);
  }
});

test("odd parameters and extreme figures get a page or a refusal, never a failure", async (t) => {
  const random = seeded(4);
  const registry = await serve(t);
  const extremes = [0, 5e-324, 1.7e308].map((value, i) =>
    report({
      host: board(`Edge ${i}`),
      results: {
        fp32: { value, noise: value },
        launch: value,
        median3: { value, metrics: { frame_ms: value } },
        novel: value,
      },
      properties: { CL_DEVICE_LOCAL_MEM_SIZE: value, CL_DEVICE_NAME: null },
      sustained: {
        workload: "novel",
        ratio: value,
        curve: Array(i).fill({ seconds: value, value, temperature_c: -value }),
      },
    }),
  );
  await registry.submitEach(...reports, ...extremes);
  const ids = (await registry.api("devices")).items.map((item) => item.id);
  const paths = ["/", "/", "/check", "/compare", "/features", "/regressions", "/workloads", "/workloads/launch"];
  const details = [...ids.map((id) => `/devices/${id}`), ...extremes.map(({ id }) => `/reports/${id}`)];
  const choices = {
    q: ["edge", "nothing", "%FF"],
    require: ["fp32%3E1", "%0D%0A"],
    profile: ["cuda-7.5"],
    verdict: ["yes", "no,unknown"],
    support: ["broken", "verified,none"],
    vendor: ["arm", "nobody"],
    sort: ["-", "verdict", "-launch"],
    limit: ["1"],
    cursor: ["0.a", "0.zzz"],
    id: ids,
    ids: [ids.slice(0, 3).join(), ids.slice(-4).join()],
    differences: ["1"],
  };
  const parameter = () => {
    const name = random.pick(Object.keys(choices));
    return `${name}=${random.pick(random() < 0.7 ? choices[name] : ["", "+", ","])}`;
  };
  const odd = Array.from({ length: 600 }, () => `${random.pick(paths)}?${parameter()}&${parameter()}`);
  for (const path of [...details, ...odd]) {
    const { status, headers } = await request(registry.server.url + path);
    assert.ok(details.includes(path) ? status === 200 : status < 500, `${status} for ${path}`);
    assert.match(headers["content-type"], /^text\/html/, path);
  }
});
