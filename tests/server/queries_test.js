// Search, filters, sorting, paging, rules, comparisons, features and rankings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openapi } from "./openapi.js";
import { serve } from "./registry.js";
import { board, computer, core, phone, report } from "./reports.js";

const rock = "Radxa ROCK 5B · Mali-G610";
const galaxy = "Samsung SM-G991U · Adreno 660";
const oneplus = "OnePlus IN2023 · Adreno 650";
const h100 = "NVIDIA H100";
const xeon = "Intel Xeon";
const pixel = "Google Pixel 3";

test("a registry of six devices", async (t) => {
  const registry = await serve(t);
  const local = (size) => ({ CL_DEVICE_LOCAL_MEM_SIZE: size });
  const median3 = { value: 900, metrics: { frame_ms: 4 } };
  const onRock = () => report({ properties: local(32768), results: { ...core, median3, launch: 80 } });
  await registry.submitEach(
    onRock(),
    onRock(),
    onRock(),
    report({
      host: phone({ model: "SM-G991U", soc: "SM8350" }),
      name: "FD660",
      extensions: [],
      properties: local(16384),
      results: { fp32: 700, median3: "wrong" },
    }),
    report({ host: phone({ maker: "OnePlus", model: "IN2023" }), name: "FD650", tool: "clpeak", extensions: null }),
    report({ host: computer, api: "cuda", name: h100, version: "9.0", results: { ...core, fp32: 65000, launch: 5 } }),
    report({
      host: computer,
      type: "cpu",
      name: xeon,
      version: "1.2",
      properties: local(1e6),
      results: { ...core, fp32: 90 },
    }),
    report({ host: phone({ maker: "Google", model: "Pixel 3" }), runtime: "absent" }),
  );
  const expectNames = async (cases) => {
    for (const [query, names] of cases) assert.deepEqual(await registry.names(query), names, JSON.stringify(query));
  };
  const idOf = async (q) => (await registry.onlyDevice({ q })).id;

  await t.test("search finds chips, models and SoCs, however they are typed", () =>
    expectNames([
      [{ q: "g610" }, [rock]],
      [{ q: "Mali-G610" }, [rock]],
      [{ q: "adreno 650" }, [oneplus]],
      [{ q: "ADRENO650" }, [oneplus]],
      [{ q: "adreno" }, [oneplus, galaxy]],
      [{ q: "SM-G991" }, [galaxy]],
      [{ q: " g991  samsung " }, [galaxy]],
      [{ q: "sm8350" }, [galaxy]],
      [{ q: `"g610' OR 1=1 --` }, []],
    ]),
  );

  await t.test("filters combine, and each facet counts beside the other filters", async () => {
    await expectNames([
      [{ api: "cuda" }, [h100]],
      [{ kind: "phone", support: ["partial", "none"] }, [pixel, galaxy]],
      [{ vendor: "qualcomm", support: "claimed,verified" }, [oneplus]],
      [{ type: "cpu", q: "", api: "" }, [xeon]],
    ]);
    const { facets } = await registry.api("devices", { kind: "phone", support: "partial" });
    assert.deepEqual(
      facets.support.map((facet) => facet.value),
      ["partial", "claimed", "none"],
    );
    assert.deepEqual(facets.kind, [{ value: "phone", count: 1 }]);
  });

  await t.test("sorting puts the best first, and entries without the figure last", () =>
    expectNames([
      [{ sort: "fp32" }, [h100, galaxy, rock, xeon, pixel, oneplus]],
      [{ sort: "-fp32" }, [xeon, rock, galaxy, h100, pixel, oneplus]],
      [{ sort: "launch", limit: 2 }, [h100, rock]],
      [{ sort: "reports", limit: 1 }, [rock]],
      [{ sort: "-support", limit: 2 }, [pixel, oneplus]],
      [{ sort: "-name", limit: 2 }, [galaxy, rock]],
    ]),
  );

  await t.test("the pages of any order add up to the whole list", async () => {
    for (const sort of ["name", "support", "reports", "updated", "fp32", "launch"].flatMap((key) => [key, `-${key}`])) {
      const names = [];
      for (let cursor = ""; cursor !== null;) {
        const page = await registry.api("devices", { sort, limit: 2, cursor });
        assert.deepEqual([page.total, page.offset], [6, names.length]);
        names.push(...page.items.map((item) => item.name));
        cursor = page.next;
      }
      assert.deepEqual(names, await registry.names({ sort }), sort);
    }
  });

  await t.test("a verdict needs evidence, and comes with its reason", async () => {
    const require = ["api=opencl", "CL_DEVICE_LOCAL_MEM_SIZE>=32768"];
    const { items } = await registry.api("devices", { require });
    assert.deepEqual(Object.fromEntries(items.map((item) => [item.name, item.verdict])), {
      [rock]: "yes",
      [xeon]: "yes",
      [oneplus]: "unknown",
      [galaxy]: "no",
      [h100]: "no",
      [pixel]: "no",
    });
    assert.match(items.find((item) => item.name === galaxy).reason, /LOCAL_MEM_SIZE.*16384/);
    assert.equal(items.find((item) => item.name === pixel).reason, "no OpenCL");
    await expectNames([
      [{ require: "submitters>=3", verdict: "yes" }, [rock]],
      [{ require: "median3.frame_ms<=8", verdict: "yes" }, [rock]],
      [{ require: "api=cuda|ext:cl_khr_fp16\r\nfp32>=500", verdict: "yes" }, [h100, rock]],
      [{ require: "!ext:cl_khr_fp16", verdict: "unknown" }, [oneplus]],
      [{ profile: "cuda-7.5", verdict: "yes" }, [h100]],
    ]);
  });

  await t.test("check means GPUs unless a rule names the type", async () => {
    const passing = async (...require) =>
      (await registry.api("check", { require, verdict: "yes" })).items.map((item) => item.name);
    assert.deepEqual(await passing("median3=ok"), [h100, rock]);
    assert.deepEqual(await passing("median3=ok", "type=cpu"), [xeon]);
  });

  await t.test("a bad parameter is named, with what it may be", async () => {
    for (const [field, value, cause] of [
      ["require", "medain3=ok", /median3/],
      ["require", Array.from({ length: 65 }, (_, i) => `fp32>${i}`), /64/],
      ["profile", "realtime", /realtime-1080p/],
      ["api", "vulkan", /opencl, cuda/],
      ["sort", "speed", /workload/],
      ["limit", "-1", /1 to 1000/],
      ["cursor", "x", /next/],
      ["verdict", "yes", /rules/],
      ["q", "x".repeat(201), /200/],
    ]) {
      const { status, json } = await registry.get("/api/v1/devices", { [field]: value });
      assert.deepEqual([status, json.field], [400, field]);
      assert.match(json.detail, cause);
    }
    for (const route of ["devices/nothing", "workloads/nothing", "reports/nothing", "compare?id=nothing"])
      assert.equal((await registry.get(`/api/v1/${route}`)).status, 404);
  });

  await t.test("features count devices, not reports, and show the unknown", async () => {
    const { devices, extensions, limits, versions } = await registry.api("features");
    assert.deepEqual(devices, { opencl: 4, cuda: 1 });
    assert.deepEqual(extensions, [{ name: "cl_khr_fp16", yes: 2, no: 1, unknown: 1, share: 0.5 }]);
    assert.deepEqual([limits[0].known, limits[0].unknown, limits[0].median], [3, 1, 32768]);
    assert.deepEqual(limits[0].steps[1], { value: 32768, at_least: 2, share: 0.5 });
    assert.deepEqual(
      versions.map((v) => `${v.version} ${v.at_least}`),
      ["1.2 4", "3.0 3", "9.0 1"],
    );
    assert.equal((await registry.api("features", { kind: "phone" })).devices.opencl, 2);
  });

  await t.test("a comparison takes four, and can keep to the differences", async () => {
    const id = [await idOf("rock"), await idOf("g991")];
    const rows = async (query) => (await registry.api("compare", query)).summary.map((row) => row.name);
    assert.ok((await rows({ id })).includes("memory_bytes"));
    assert.ok(!(await rows({ id, differences: true })).includes("memory_bytes"));
    const { results, extensions } = await registry.api("compare", { id });
    assert.deepEqual(results.find((row) => row.name === "median3").values, [900, "wrong"]);
    assert.deepEqual(extensions[0].values, [true, false]);
    assert.equal((await registry.get("/api/v1/compare", { id: "a,b,c,d,e" })).status, 400);
  });

  await t.test("a ranking holds only checked figures", async () => {
    assert.deepEqual(
      (await registry.api("workloads/fp32")).items.map((item) => item.result.value),
      [65000, 700, 500, 90],
    );
    const launch = (await registry.api("workloads")).items.find((item) => item.name === "launch");
    assert.deepEqual([launch.devices, launch.best.name], [2, h100]);
    const { results } = await registry.onlyDevice({ q: "rock" });
    assert.equal(results.find((result) => result.workload === "fp32").faster_than, 0.3333);
  });
});

test("a number is not found inside a longer one", async (t) => {
  const registry = await serve(t);
  await registry.submitEach(
    report({ host: phone({ model: "A", soc: "SM8250" }), name: "FD650" }),
    report({ host: phone({ model: "B", soc: "SM8650" }), name: "FD750" }),
    report({ host: computer, name: "NVIDIA H100 80GB" }),
  );
  assert.equal((await registry.onlyDevice({ q: "adreno 650" })).chip, "Adreno 650");
  assert.equal((await registry.onlyDevice({ q: "8650" })).chip, "Adreno 750");
  for (const q of ["h100 80gb", "H100-80GB"]) assert.deepEqual(await registry.names({ q }), ["NVIDIA H100 80GB"]);
});

test("a cursor holds when entries come and go, its own included", async (t) => {
  const registry = await serve(t);
  const add = (model) => registry.submit(report({ host: board(model) }));
  const [, second] = [await add("B"), await add("C"), await add("D")];
  const { next } = await registry.api("devices", { limit: 2 });
  await Promise.all([registry.withdraw(second), add("A")]);
  assert.deepEqual(await registry.names({ cursor: next }), ["Radxa D · Mali-G610"]);
});

async function allPages(registry, route, query) {
  const pages = [await registry.api(route, query)];
  while (pages.at(-1).next) pages.push(await registry.api(route, { ...query, cursor: pages.at(-1).next }));
  return pages;
}

test("regressions and a device's history come in pages of no more than the limit", async (t) => {
  const registry = await serve(t);
  const wrong = { vector_add: "wrong", fp32: "wrong", median3: "wrong" };
  for (const host of ["A", "B"].map(board))
    for (let i = 0; i < 4; ++i) await registry.submit(report({ host, driver: `${i}`, results: i % 2 ? wrong : core }));

  const { items, total } = await registry.api("regressions");
  const pages = await allPages(registry, "regressions", { limit: 5 });
  assert.deepEqual([total, pages.map((page) => page.items.length)], [12, [5, 5, 2]]);
  assert.deepEqual(pages.flatMap((page) => page.items), items);

  const route = `devices/${items[0].device.id}`;
  const whole = await registry.api(route);
  const parts = await allPages(registry, route, { limit: 2 });
  assert.deepEqual([parts.length, parts[0].total_drivers, parts[0].total_regressions], [3, 4, 6]);
  for (const list of ["drivers", "regressions"]) assert.deepEqual(parts.flatMap((part) => part[list]), whole[list]);
});

test("every route of the API refuses a parameter that it does not describe, and a page's twin has none", async (t) => {
  const registry = await serve(t);
  for (const [path, operations] of Object.entries(openapi.paths).filter(([name]) => name.startsWith("/api/"))) {
    for (const [method, { parameters = [] }] of Object.entries(operations)) {
      const send = (name) => registry.send(method.toUpperCase(), `${path.replace("{id}", "x")}?${name}=`);
      const { status, json } = await send("requir");
      assert.deepEqual([status, json.field], [400, "requir"], path);
      for (const { $ref, ...own } of parameters) {
        const parameter = $ref ? openapi.components.parameters[$ref.split("/").at(-1)] : own;
        if (parameter.in === "query") assert.notEqual((await send(parameter.name)).json?.field, parameter.name, path);
      }
    }
  }
  const page = await registry.get("/features", { utm_source: "forum", q: "mali" });
  assert.match(page.text, /href="\/api\/v1\/features\?q=mali"/);
});

test("the OpenAPI document has exactly the server's routes, and an empty registry answers them", async (t) => {
  const table = readFileSync(new URL("../../server/routes.cpp", import.meta.url), "utf8");
  const routes = [...table.matchAll(/\{"([A-Z]+)", +"(\/[^"]*)"/g)].map(([, method, path]) => `${method} ${path}`);
  const described = Object.entries(openapi.paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path.replace("{id}", ":id")}`),
  );
  assert.deepEqual(described.sort(), routes.sort());

  const registry = await serve(t);
  assert.deepEqual(await registry.api("openapi.json"), openapi);
  for (const route of routes.filter((text) => /^GET [^:]+$/.test(text)))
    assert.equal((await registry.get(route.slice(4))).status, 200, route);
});
