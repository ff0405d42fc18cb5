// A registry of one test's own, run by the binary named on the command line. Each of its responses is held
// to the OpenAPI document.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { holdToOpenApi } from "./openapi.js";
import { listen, request, run } from "./process.js";

export const binary = resolve(process.argv[2]);
export const sample = (name) => readFileSync(new URL(`../schema/samples/${name}`, import.meta.url), "utf8");
export const bearer = (token) => ({ authorization: `Bearer ${token}` });

// The test plays the proxy, so that it can speak for many submitters.
export const behindProxy = ["--open", "--trusted-proxy", "127.0.0.1", "--rate-limit", "0"];

export class Registry {
  constructor(t) {
    this.folder = mkdtempSync(join(tmpdir(), "gpucensus-"));
    this.db = this.file("registry.db");
    t.after(async () => {
      await this.server?.stop(); // not SIGKILL, so that a sanitizer can look for leaks
      rmSync(this.folder, { recursive: true });
    });
  }

  file(name) {
    return join(this.folder, name);
  }

  // All that is on disk, the write-ahead log included.
  bytes() {
    const names = readdirSync(this.folder).filter((name) => name.startsWith("registry.db"));
    return Buffer.concat(names.map((name) => readFileSync(this.file(name))));
  }

  async start(options = behindProxy, launcher = []) {
    this.server = await listen([...launcher, binary, "serve", "--db", this.db, ...options]);
    return this;
  }

  // An operator's command.
  attempt(...args) {
    return run([binary, ...args, "--db", this.db], { cwd: this.folder });
  }

  async command(...args) {
    const { code, out, err } = await this.attempt(...args);
    assert.equal(code, 0, err);
    return out.trim();
  }

  async send(method, path, options) {
    const response = await request(this.server.url + path, { method, ...options });
    if (method !== "HEAD") holdToOpenApi(method, path, response);
    return response;
  }

  // `query` is as for URLSearchParams, but a list repeats its parameter.
  get(path, query = {}, headers = {}) {
    const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((v) => [name, v]));
    return this.send("GET", pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path, { headers });
  }

  async api(route, query) {
    const { status, json, text } = await this.get(`/api/v1/${route}`, query);
    assert.equal(status, 200, text);
    return json ?? text;
  }

  // `from` is a submitter's number, or else headers.
  post(report, from = {}) {
    const headers = typeof from === "number" ? { "x-forwarded-for": `2001:db8:${from}::1` } : from;
    const body = typeof report === "string" || Buffer.isBuffer(report) ? report : JSON.stringify(report);
    return this.send("POST", "/api/v1/reports", { body, headers });
  }

  async submit(report, from) {
    const { status, json, text } = await this.post(report, from);
    assert.equal(status, 201, text);
    return json;
  }

  // Each from a submitter of its own.
  async submitEach(...reports) {
    for (const report of reports) await this.submit(report, (this.submitters = (this.submitters ?? 100) + 1));
  }

  withdraw({ id, delete_token }) {
    return this.send("DELETE", `/api/v1/reports/${id}`, { headers: bearer(delete_token) });
  }

  async names(query) {
    return (await this.api("devices", query)).items.map((item) => item.name);
  }

  async onlyDevice(query) {
    const { items } = await this.api("devices", query);
    assert.equal(items.length, 1, `the entries are: ${items.map((item) => item.id)}`);
    return this.api(`devices/${items[0].id}`);
  }

  // Everything that the API says of the catalog.
  async catalog(query = {}) {
    const all = { devices: await this.api("devices", { ...query, limit: 1000 }) };
    all.check = await this.api("check", { ...query, require: "median3=ok" });
    all.trusted = await this.api("allowlist", { trusted: true });
    for (const route of ["features", "workloads", "regressions", "allowlist"]) all[route] = await this.api(route, query);
    for (const { id } of all.devices.items) {
      const { drivers } = await this.api(`devices/${id}`, query);
      for (const { id: driver } of drivers) all[`${id} ${driver}`] = await this.api(`devices/${id}`, { ...query, driver });
    }
    return all;
  }

  async assertEqualsRebuild() {
    const before = await this.catalog();
    await this.command("rebuild");
    assert.deepEqual(await this.catalog(), before);
    return before;
  }

  // A bare connection. `closed` gives all that the server sent on it.
  async connect() {
    const socket = net.connect(new URL(this.server.url).port, "127.0.0.1");
    let received = "";
    socket.on("data", (part) => (received += part)).on("error", () => {});
    const closed = new Promise((done) => socket.on("close", () => done(received)));
    await once(socket, "connect");
    return { socket, closed };
  }
}

export const serve = (t, options, launcher) => new Registry(t).start(options, launcher);
