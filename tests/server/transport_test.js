// HTTP itself: the traps of cpp-httplib, slow clients, memory, caching, metrics and the log.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

import { skipUnderSanitizers } from "./process.js";
import { Registry, behindProxy, serve } from "./registry.js";
import { device, report } from "./reports.js";

const head = (line, ...headers) => [`${line} HTTP/1.1`, "Host: localhost", ...headers, "", ""].join("\r\n");
const statuses = (received) => [...received.matchAll(/^HTTP\/1\.1 (\d+)/gm)].map(([, status]) => Number(status));
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

// Gives all that the server sends until it closes the connection.
async function exchange(registry, ...parts) {
  const { socket, closed } = await registry.connect();
  for (const part of parts) socket.write(part);
  return closed;
}

describe("malformed requests", () => {
  test("each is refused with a problem document, and its connection closed", async (t) => {
    const registry = await serve(t);
    const post = "POST /api/v1/reports";
    const bomb = gzipSync(" ".repeat(2 ** 24));
    const cases = [
      [411, head(post, "Transfer-Encoding: chunked"), "-1\r\nxx\r\n0\r\n\r\n"],
      [411, head("GET /healthz", "Transfer-Encoding: chunked"), "0\r\n\r\n"],
      [415, head(post, "Content-Encoding: gzip", `Content-Length: ${bomb.length}`), bomb],
      [413, head(post, "Content-Length: 99999999999")],
      [400, head(post, "Content-Length: -1")],
      [400, head(post, "Content-Length: 2", "Content-Length: 3"), "{} "],
      [400, head(post, "Content-Type: multipart/form-data; boundary=b", "Content-Length: 3"), "--b"],
      [404, head(`GET /api/v1/devices/${"a/".repeat(4000)}`)],
      [414, head(`GET /${"a".repeat(20000)}`)],
      [400, head("GET /healthz", `X: ${"a".repeat(100000)}`)],
      [400, head("GET /healthz", ...Array(5000).fill("X: y"))],
      [400, head("GET /api/v1/devices?require=%ff%fe%00")],
      [405, head("PUT /api/v1/reports")],
      [400, "\x16\x03\x01 not HTTP\r\n\r\n"],
    ];
    for (const [status, ...parts] of cases) {
      const received = await exchange(registry, ...parts);
      assert.deepEqual(statuses(received), [status], parts[0].slice(0, 100));
      assert.equal(JSON.parse(received.split("\r\n\r\n")[1]).status, status);
    }
    assert.equal((await registry.get("/healthz")).text, "ok\n");
  });

  test("a body that was not read is never taken for the next request", async (t) => {
    const registry = await serve(t);
    const inner = head("GET /metrics");
    for (const line of ["GET /healthz", "POST /nothing", "DELETE /api/v1/reports/x"])
      assert.equal(statuses(await exchange(registry, head(line, `Content-Length: ${inner.length}`), inner)).length, 1);
    const twice = head("GET /healthz", "Content-Length: 0", `Content-Length: ${inner.length}`);
    assert.deepEqual(
      statuses(await exchange(registry, twice, inner, head("GET /healthz", "Connection: close"))),
      [400],
    );
  });

  test("nothing of a request comes back in a header, or breaks a line of the log", async (t) => {
    const registry = await serve(t);
    const mark = "%0d%0aSet-Cookie:%20marked%1b%22";
    for (const path of [
      `/api/v1/devices/${mark}`,
      `/api/v1/allowlist?format=csv&require=name~${mark}`,
      `/?q=${mark}`,
    ]) {
      const received = await exchange(
        registry,
        head(`GET ${path}`, `Origin: ${mark}`, `If-None-Match: ${mark}`, "Connection: close"),
      );
      assert.doesNotMatch(received.split("\r\n\r\n")[0], /marked/);
    }
    await registry.server.stop();
    assert.equal(
      registry.server.log
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => JSON.parse(line)).length,
      3,
    );
  });

  test("ranges and encodings are not offered, so no request multiplies the work", async (t) => {
    const registry = await serve(t);
    const { status, headers } = await registry.get(
      "/api/v1/openapi.json",
      {},
      { range: "bytes=0-,0-,0-", "accept-encoding": "gzip, br, zstd" },
    );
    assert.deepEqual([status, headers["content-encoding"]], [200, undefined]);
  });
});

describe("connections", () => {
  test("a second server cannot take the same port", async (t) => {
    const { server } = await serve(t);
    await assert.rejects(new Registry(t).start(["--listen", new URL(server.url).host]), /in use.*--listen/);
  });

  test("one carries many requests, pipelined or not", async (t) => {
    const { socket, closed } = await (await serve(t)).connect();
    for (let i = 0; i < 120; ++i) {
      socket.write(head("HEAD /healthz"));
      await once(socket, "data");
    }
    socket.write(head("GET /healthz") + head("GET /healthz", "Connection: close"));
    assert.deepEqual(statuses(await closed), Array(122).fill(200));
  });

  test("500 idle and 500 trickling ones do not hold up an ordinary request", async (t) => {
    const registry = await serve(t, [...behindProxy, "--client-timeout", "600"]);
    const clients = await times(1000, () => registry.connect());
    const trickling = clients.slice(500);
    trickling.forEach(({ socket }, i) =>
      socket.write(i % 2 ? "GET /" : head("POST /api/v1/reports", "Content-Length: 1000000")),
    );
    const timer = setInterval(() => trickling.forEach(({ socket }) => socket.write("a")), 500);
    t.after(() => clearInterval(timer));

    // It is answered while all the others are still open, so it waited for none of them to end.
    await registry.submit(report());
    assert.match((await registry.get("/metrics")).text, /^gpucensus_connections 100[12]$/m);
    await t.test("and they take little memory", { skip: skipUnderSanitizers }, () =>
      assert.ok(registry.server.peakMebibytes() < 150),
    );
    for (const { socket } of clients) socket.destroy();
  });

  test("the time limit is on a whole request, so a client that trickles is dropped", async (t) => {
    const registry = await serve(t, ["--client-timeout", "1"]);
    const openings = ["", "GET /healthz HTTP/1.1\r\nX: ", head("POST /api/v1/reports", "Content-Length: 1000")];
    const received = await times(openings.length, async (i) => {
      const { socket, closed } = await registry.connect();
      socket.write(openings[i]);
      const timer = setInterval(() => openings[i] && socket.write("a"), 100);
      return closed.finally(() => clearInterval(timer));
    });
    assert.deepEqual(received.map(statuses), [[], [400], [400]]);
  });

  test("SIGTERM answers a request that has begun, and does not wait for idle clients", async (t) => {
    const registry = await serve(t, ["--client-timeout", "600"]);
    const body = JSON.stringify(report());
    const [idle, busy] = await times(2, () => registry.connect());
    busy.socket.write(head("POST /api/v1/reports", `Content-Length: ${body.length}`) + body.slice(0, 10));
    await registry.get("/healthz");
    const stopped = registry.server.stop();
    await idle.closed;
    await sleep(100);
    busy.socket.write(body.slice(10));
    assert.deepEqual([statuses(await busy.closed), await stopped], [[201], 0]);
    assert.doesNotMatch(registry.server.log, /slow clients/);
    assert.equal((await (await registry.start()).onlyDevice()).reports, 1);
  });
});

test("under a cap of 1 GiB, large bodies are each stored or refused", { skip: skipUnderSanitizers }, async (t) => {
  const registry = await serve(t, behindProxy, ["prlimit", `--data=${2 ** 30}`]);
  const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => make(i)));
  const properties = many(1024, (i) => [`P${i}`, []]);
  const kinds = [
    () => report({ devices: Array.from({ length: 64 }, (_, i) => device({ name: `G${i}`, properties })) }),
    () => report({ properties: many(900, (i) => [`P${i}`, Array(1024).fill("")]) }),
    () => `[${"{},".repeat(2 ** 21)}{}]`,
    () => "[".repeat(2 ** 23),
    () => " ".repeat(2 ** 23 + 1),
  ];
  const imports = [
    `{"platforms":[${"{},".repeat(690000)}{}]}`,
    `<a>${"<b/>".repeat(520000)}</a>`,
    "a\n".repeat(2 ** 20),
  ];
  // They are made first, since a client that is too busy to read a refusal is cut off.
  const bodies = Array.from({ length: 48 }, (_, i) => kinds[i % kinds.length]()).map((body) =>
    Buffer.from(typeof body === "string" ? body : JSON.stringify(body)),
  );
  const replies = await Promise.all([
    times(48, (i) => registry.post(bodies[i], i)),
    times(24, (i) => registry.send("POST", "/api/v1/imports", { body: imports[i % 3] })),
  ]);
  for (const { status, text } of replies.flat()) assert.ok([201, 400, 413, 503].includes(status), text);
  await registry.submit(kinds[0]());
  assert.ok((await registry.api("devices")).total >= 64);
});

test("a report of the largest size is stored, and survives an export and an import", async (t) => {
  const registry = await serve(t);
  // Each line break takes two bytes in a whole export.
  const text = JSON.stringify(report()).padEnd(2 ** 23, "\n");
  assert.equal((await registry.post(`${text} `)).status, 413);
  await registry.submit(text);
  await registry.command("export", "export");
  const copy = new Registry(t);
  await copy.command("import", registry.file("export"));
  assert.ok((await copy.command("export")) === (await registry.command("export")));
});

describe("for proxies and operators", () => {
  test("an ETag holds until the catalog changes, and errors are never cached", async (t) => {
    const registry = await serve(t);
    const tagNow = async (earlier) => {
      const { status, headers } = await registry.get("/api/v1/devices", {}, earlier && { "if-none-match": earlier });
      assert.deepEqual([status, headers["cache-control"]], [200, "public, max-age=0, s-maxage=5"]);
      const again = await registry.get("/api/v1/devices", {}, { "if-none-match": `"other", ${headers.etag}` });
      assert.deepEqual([again.status, again.text, again.headers.etag], [304, "", headers.etag]);
      return headers.etag;
    };
    let tag = await tagNow();
    const { id } = await registry.submit(report());
    tag = await tagNow(tag);
    for (const command of [["hide", id], ["rebuild"]]) {
      await registry.command(...command);
      tag = await tagNow(tag);
    }
    await registry.server.stop();
    await registry.start();
    assert.equal(await tagNow(), tag);
    for (const reply of [registry.get("/api/v1/devices/nothing"), registry.get("/metrics"), registry.post(report())])
      assert.equal((await reply).headers["cache-control"], "no-store");
    const { status, text } = await registry.send("HEAD", "/api/v1/devices");
    assert.deepEqual([status, text], [200, ""]);
  });

  test("each request is counted by its route, and logged on one line without its query", async (t) => {
    const registry = await serve(t);
    await registry.submit(report());
    await registry.get("/api/v1/devices/nothing", { driver: "private" });
    const counted = 'gpucensus_requests_total{route="/api/v1/devices/:id",status="404"} 1';
    let metrics = "";
    while (!metrics.includes(counted)) metrics = (await registry.get("/metrics")).text;
    assert.match(metrics, /^gpucensus_reports 1$/m);
    for (const line of metrics.trim().split("\n")) assert.match(line, /^(# (HELP|TYPE) \w+ .+|\w+(\{.+\})? [\d.e-]+)$/);

    await registry.server.stop();
    const lines = registry.server.log.split("\n").filter((line) => line.includes("nothing"));
    const { time, bytes, ms, ...rest } = JSON.parse(lines.join());
    assert.deepEqual(rest, {
      method: "GET",
      path: "/api/v1/devices/nothing",
      route: "/api/v1/devices/:id",
      status: 404,
    });
    assert.ok(Date.parse(time) > 0 && bytes > 0 && ms >= 0);
  });
});
