// Allow-lists as JSON and CSV, and the Java example that reads them.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { run } from "./process.js";
import { bearer, serve } from "./registry.js";
import { board, computer, core, phone, report } from "./reports.js";

const require = "median3=ok";
const wrongMedian = { ...core, median3: "wrong" };
const models = (rows) => rows.map((row) => row.model ?? row.device);

test("by default only measured, loadable GPUs of a known model are admitted", async (t) => {
  const registry = await serve(t);
  const onPhone = (model, fields) => report({ host: phone({ model }), app_loadable: true, ...fields });
  await registry.submitEach(
    onPhone("Good"),
    onPhone("Wrong", { results: wrongMedian }),
    onPhone("Private", { app_loadable: false }),
    onPhone("Untried", { app_loadable: null }),
    onPhone("Imported", { tool: "clinfo" }),
    onPhone("Without", { runtime: "absent" }),
    onPhone("Processor", { type: "cpu" }),
    report({ host: { kind: "board" }, name: "Mali-G52" }),
    report({ host: computer, name: "NVIDIA H100", api: "cuda" }),
  );
  const list = await registry.api("allowlist", { require });
  assert.deepEqual(models(list.pass), ["NVIDIA H100", "Good"]);
  assert.deepEqual(models(list.fail), ["Private", "Without", "Wrong"]);
  assert.match(list.fail[2].reason, /median3.*wrong/);
  assert.deepEqual(list.pass[0], { api: "cuda", device: "NVIDIA H100", driver: "1.0" });

  const passing = async (query) => models((await registry.api("allowlist", query)).pass);
  assert.deepEqual(await passing({ require, include: "unknown_models" }), ["Mali-G52", "NVIDIA H100", "Good"]);
  assert.deepEqual(await passing({ require, include: "unloadable" }), ["NVIDIA H100", "Good", "Private", "Untried"]);
  assert.deepEqual(await passing({ require: "api=opencl" }), ["Good", "Wrong"]);
  assert.deepEqual(await passing({ require: "api=opencl", include: "claimed,unloadable" }), [
    "Good",
    "Imported",
    "Private",
    "Untried",
    "Wrong",
  ]);
  assert.deepEqual(await passing({ require: "type=cpu" }), ["Processor"]);
  assert.deepEqual(await passing({ require: "erode3=ok" }), [], "no evidence admits nothing");
});

test("a misspelt parameter is refused, since it would drop a requirement", async (t) => {
  const registry = await serve(t);
  for (const query of [
    { requires: require },
    { require: "median=ok" },
    { trusted: "yes" },
    { include: "all" },
    { format: "xml" },
  ]) {
    const { status, json } = await registry.get("/api/v1/allowlist", query);
    assert.deepEqual([status, json.field], [400, Object.keys(query)[0]]);
  }
});

test("with trusted=true no number of anonymous reports changes the list", async (t) => {
  const registry = await serve(t);
  await registry.submit(report({ results: wrongMedian }), bearer(await registry.command("token", "create", "lab")));
  for (let i = 0; i < 30; ++i) await registry.submitEach(report());
  await registry.submitEach(report({ host: board("Other") }));
  assert.deepEqual(models((await registry.api("allowlist", { require })).pass), ["Other"], "nor do they outvote it");
  const { pass, fail } = await registry.api("allowlist", { require, trusted: true });
  assert.deepEqual([pass, models(fail)], [[], ["ROCK 5B"]]);
});

test("a model with two GPUs is listed once for a build that has no runtime", async (t) => {
  const registry = await serve(t);
  await registry.submitEach(
    report({ host: phone(), name: "FD660" }),
    report({ host: phone(), name: "Mali-G78" }),
    report({ host: phone({ os_build: "UP1A.1" }), runtime: "absent" }),
  );
  assert.equal((await registry.api("allowlist")).fail.length, 1);
});

test("two Jetson modules on one carrier board are told apart", async (t) => {
  const registry = await serve(t);
  const jetson = (module, results) =>
    report({ host: { ...board("Carrier"), module, power_mode: "15W" }, api: "cuda", name: "Orin", results });
  await registry.submitEach(jetson("Jetson Orin NX 16GB", core), jetson("Jetson Orin Nano 8GB", wrongMedian));
  const { pass, fail } = await registry.api("allowlist", { require });
  assert.deepEqual(pass, [
    { api: "cuda", device: "Orin", driver: "1.0", module: "Jetson Orin NX 16GB", power_mode: "15W" },
  ]);
  assert.equal(fail[0].module, "Jetson Orin Nano 8GB");
});

test("CSV has a line for each row, and nothing that a spreadsheet would run", async (t) => {
  const registry = await serve(t);
  const host = { kind: "board", maker: "=1+1", model: ' @SUM(A1),"x"\r\n-2' };
  await registry.submit(report({ host, name: "+G;=2", driver: "\t-1" }));
  const { text, headers } = await registry.get("/api/v1/allowlist", { format: "csv" });
  assert.equal(headers["content-type"], "text/csv; charset=utf-8");
  assert.deepEqual(text.split("\r\n"), [
    "verdict,maker,model,device,api,driver,device_version,os_build,module,power_mode,reason",
    `pass,'=1+1,"' @SUM(A1),""x""  -2","'+G;=2",opencl,' -1,,,,,`,
    "",
  ]);
});

test("a list of many parts is whole", async (t) => {
  const registry = await serve(t);
  const reports = Array.from({ length: 300 }, (_, i) =>
    report({ host: board(`${i} ${"x".repeat(200)}`), results: i % 2 ? core : wrongMedian }),
  );
  await Promise.all(reports.map((each) => registry.submit(each)));
  const { pass, fail } = await registry.api("allowlist", { require });
  assert.deepEqual([pass.length, fail.length], [150, 150]);
  assert.equal((await registry.api("allowlist", { require, format: "csv" })).split("\r\n").length, 302);
});

const jar = "/usr/share/java/json-android.jar";
const skip = !(existsSync(jar) && existsSync("/usr/bin/javac")) && "needs a JDK and libandroid-json-org-java";

test("the Java example finds its own driver, and an unlisted one is unknown", { skip }, async (t) => {
  const registry = await serve(t);
  const onPhone = (driver, results) => report({ host: phone(), app_loadable: true, driver, results });
  await registry.submitEach(
    onPhone("1.0", core),
    onPhone("2.0", wrongMedian),
    report(),
    report({ host: { ...board(), os: "Ubuntu" }, runtime: "absent" }),
    report({ host: computer, name: "NVIDIA H100" }),
  );
  const mali = { api: "opencl", device: "Mali-G610 r0p0", driver: "1.0" };
  const galaxy = { ...mali, maker: "samsung", model: "SM-G991B", os_build: "TP1A.1" };
  const rock = { api: "opencl", maker: "Radxa", model: "ROCK 5B" };
  const cases = [
    ["PASS", galaxy],
    ["FAIL", { ...galaxy, driver: "2.0" }],
    ["UNKNOWN", { ...galaxy, driver: "3.0" }],
    ["UNKNOWN", { ...galaxy, os_build: "TP1A.2" }],
    ["UNKNOWN", { ...galaxy, model: "SM-G991U" }],
    ["PASS", { ...rock, ...mali }],
    ["FAIL", rock],
    ["PASS", { ...mali, device: "NVIDIA H100 ", maker: "Any" }],
  ];

  const sources = ["../../docs/examples/Allowlist.java", "AllowlistVerdicts.java"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const compiled = await run(["javac", "-J-XX:TieredStopAtLevel=1", "-cp", jar, "-d", registry.folder, ...sources]);
  assert.equal(compiled.code, 0, compiled.err);
  const inputs = [await registry.api("allowlist", { require }), ...cases.map(([, self]) => self)];
  const { out, err } = await run([
    "java",
    "-cp",
    `${jar}:${registry.folder}`,
    "AllowlistVerdicts",
    ...inputs.map((input) => JSON.stringify(input)),
  ]);
  assert.deepEqual(
    out.trim().split("\n"),
    cases.map(([verdict]) => verdict),
    err,
  );
});
