// docker/Caddyfile under the real Caddy, in front of a registry started as docker/compose.yaml starts it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

const [server, caddy] = process.argv.slice(2);
const source = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const home = mkdtempSync(join(tmpdir(), "gpucensus-"));
const started = [];
process.on("exit", () => rmSync(home, { recursive: true, maxRetries: 5 }));

async function freePort() {
  const socket = createServer().listen(0, "127.0.0.1");
  await once(socket, "listening");
  const { port } = socket.address();
  await once(socket.close(), "close");
  return port;
}

// Starts a process, collects its log, and returns once the log matches.
async function start(program, args, ready) {
  const child = spawn(program, args, { cwd: home, env: { HOME: home } });
  started.push(child);
  child.log = "";
  child.stderr.on("data", (text) => (child.log += text));
  while (!ready.test(child.log)) {
    assert.equal(child.exitCode, null, child.log);
    await setTimeout(20);
  }
  return child;
}
after(() => started.forEach((child) => child.kill("SIGKILL")));

const port = await freePort();
const domain = `localhost:${port}`;
const options = [...readFileSync(source("docker/compose.yaml"), "utf8").matchAll(/^ +- (--.*)/gm)].map(([, text]) =>
  text
    .replace(/\$\{SUBMIT.*\}/, "open")
    .replace(/\$\{DOMAIN.*\}/, domain)
    .replace(/^(--listen)=.*/, "$1=127.0.0.1:0")
    .replace(/^(--trusted-proxy)=.*/, "$1=127.0.0.1"),
);
const registry = await start(server, ["serve", ...options, "--rate-limit=3"], /Listening.*\n/);

// Only the listeners differ from a deployment. For localhost, Caddy is its own certificate authority.
const env = { HOME: home, DOMAIN: domain, REGISTRY: registry.log.match(/127\.0\.0\.1:\d+/)[0] };
const config = JSON.parse(execFileSync(caddy, ["adapt", "--config", source("docker/Caddyfile")], { env }));
Object.assign(config.apps.http.servers.srv0, {
  listen: [`127.0.0.1:${port}`],
  automatic_https: { disable_redirects: true },
});
writeFileSync(join(home, "caddy.json"), JSON.stringify(config));
const proxy = await start(caddy, ["run", "--config", "caddy.json"], /certificate obtained successfully[^]*releasing lock/);
const ca = readFileSync(join(home, ".local/share/caddy/pki/authorities/local/root.crt"));

async function visit(path, { from = "127.0.0.2", body, headers } = {}) {
  const method = body ? "POST" : "GET";
  const asked = request(`https://${domain}${path}`, { method, headers, ca, family: 4, localAddress: from, agent: false });
  const [answer] = await once(asked.end(body), "response");
  return { status: answer.statusCode, headers: answer.headers, body: await buffer(answer) };
}

// The certificate reaches Caddy's cache a moment after the log announces it.
for (let tries = 0; tries < 100 && !(await visit("/healthz").catch(() => null)); ++tries) await setTimeout(50);

const dump = readFileSync(source("tests/schema/samples/clinfo.txt"));
const submit = (model, settings) => visit(`/api/v1/imports?maker=Test&model=${model}`, { body: dump, ...settings });

test("a report goes in and its page comes out, over verified TLS and compressed", async () => {
  assert.equal((await submit("Plover", { headers: { Origin: `https://${domain}` } })).status, 201);
  const page = await visit("/", { headers: { "Accept-Encoding": "gzip" } });
  assert.match(gunzipSync(page.body).toString(), /Plover/);
  assert.match(page.headers["strict-transport-security"], /max-age/);
  assert.match(page.headers["content-security-policy"], /default-src 'none'/);
  const again = await visit("/", { headers: { "Accept-Encoding": "gzip", "If-None-Match": page.headers.etag } });
  assert.equal(again.status, 304);
});

test("the refusal of an upload without a length reaches the visitor", async () => {
  const headers = { "Transfer-Encoding": "chunked" };
  assert.equal((await submit("Dunlin", { from: "127.0.0.5", headers })).status, 411);
});

test("each visitor has a rate limit of their own, whatever address they claim", async () => {
  const statuses = [];
  for (let i = 0; i < 4; ++i) {
    const headers = { "X-Forwarded-For": `192.0.2.${i}` };
    statuses.push((await submit(`Knot${i}`, { from: "127.0.0.3", headers })).status);
  }
  assert.deepEqual(statuses, [201, 201, 201, 429]);
  assert.equal((await submit("Ruff", { from: "127.0.0.4" })).status, 201);
});

test("the metrics are not public, however the path is spelt", async () => {
  for (const path of ["/metrics", "/%6detrics", "//metrics", "/metrics?x"]) {
    assert.equal((await visit(path)).status, 404, path);
  }
});

test("a failure's log entry holds no visitor's address or token", async () => {
  registry.kill();
  await once(registry, "exit");
  assert.equal((await visit("/", { headers: { "X-Delete-Token": "unlogged" } })).status, 502);
  while (!proxy.log.includes("502")) await setTimeout(20);
  assert.doesNotMatch(proxy.log + registry.log, /127\.0\.0\.[2-5]|unlogged/);
});
