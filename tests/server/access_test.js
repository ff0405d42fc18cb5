// Who may submit, withdraw and read: tokens, hiding, blocking, other sites and rate limits.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { describe, test } from "node:test";

import { Registry, bearer, sample, serve } from "./registry.js";
import { board, report } from "./reports.js";

const statusOf = async (reply) => (await reply).status;

describe("submit tokens", () => {
  test("being reachable by others takes an explicit choice", async (t) => {
    const registry = new Registry(t);
    for (const options of [
      ["--listen", "0.0.0.0:0"],
      ["--listen", "[::]:0"],
      ["--trusted-proxy", "127.0.0.1"],
      ["--public-url", "https://gpus.example"],
    ]) {
      const { code, err } = await registry.attempt("serve", ...options);
      assert.equal(code, 2);
      assert.match(err, /--open.*--require-token/);
    }
    assert.match((await registry.attempt("serve", "--help")).out, /127\.0\.0\.1:8080/);
  });

  test("a token works once it is made, until it is revoked, and only its hash is kept", async (t) => {
    const registry = await serve(t, ["--require-token"]);
    const refused = await registry.post(report());
    assert.deepEqual([refused.status, refused.headers["www-authenticate"]], [401, "Bearer"]);
    assert.match(refused.json.detail, /GPUCENSUS_TOKEN/);
    assert.equal(await statusOf(registry.send("POST", "/api/v1/imports", { body: sample("clinfo.txt") })), 401);

    const token = await registry.command("token", "create", "lab");
    const { delete_token } = await registry.submit(report(), bearer(token));
    assert.equal((await registry.attempt("token", "create", "lab")).code, 1);
    await registry.command("token", "revoke", "lab");
    assert.equal(await statusOf(registry.post(report(), bearer(token))), 401);
    assert.match(await registry.command("token", "list"), /^lab\t.*\trevoked$/);
    assert.equal((await registry.onlyDevice()).reports, 1);

    const kept = registry.bytes() + registry.server.log + (await registry.command("export"));
    assert.ok(!kept.includes(token) && !kept.includes(delete_token));
    assert.equal(statSync(registry.db).mode & 0o077, 0);
  });

  test("a wrong token is refused by an open registry too", async (t) => {
    assert.equal(await statusOf((await serve(t)).post(report(), bearer("mistyped"))), 401);
  });
});

describe("addresses", () => {
  test("none is stored or logged", async (t) => {
    const registry = await serve(t);
    await registry.submit(report(), { "x-forwarded-for": "203.0.113.77" });
    await registry.server.stop();
    for (const form of ["203.0.113.77", Buffer.from([203, 0, 113, 77])]) assert.ok(!registry.bytes().includes(form));
    assert.ok(!registry.server.log.includes("203.0.113"));
  });

  test("X-Forwarded-For counts only from a trusted proxy, and only its last address", async (t) => {
    for (const [options, list] of [
      [[], (i) => `192.0.2.${i}`],
      [undefined, (i) => `192.0.2.${i}, 203.0.113.1`],
      [undefined, (i) => `,x${i},`],
    ]) {
      const registry = await serve(t, options);
      for (const i of [1, 2, 3]) await registry.submit(report(), { "x-forwarded-for": list(i) });
      assert.equal((await registry.onlyDevice()).submitters, 1);
    }
  });
});

describe("withdrawing", () => {
  test("it takes the report's own token, which a repeat never reveals or replaces", async (t) => {
    const registry = await serve(t);
    const sent = report();
    const receipt = await registry.submit(sent);
    const other = await registry.submit(report({ host: board("Other") }));
    const chosen = "a".repeat(64);
    assert.deepEqual((await registry.post(sent, { "x-delete-token": chosen })).json, { id: sent.id, url: receipt.url });
    for (const delete_token of [chosen, other.delete_token])
      assert.equal(await statusOf(registry.withdraw({ id: sent.id, delete_token })), 403);
    assert.equal(await statusOf(registry.send("DELETE", `/api/v1/reports/${sent.id}`)), 401);

    assert.equal(await statusOf(registry.withdraw(receipt)), 204);
    assert.equal(await statusOf(registry.get(`/api/v1/reports/${sent.id}`)), 404);
    assert.equal(await statusOf(registry.withdraw(receipt)), 404);
    assert.deepEqual(await registry.names(), ["Radxa Other · Mali-G610"]);
  });

  test("a sender's own token works though the reply was lost", async (t) => {
    const registry = await serve(t);
    const sent = report();
    const delete_token = "0123456789abcdef".repeat(4);
    assert.equal(await statusOf(registry.post(sent, { "x-delete-token": "guessable" })), 400);
    await registry.post(sent, { "x-delete-token": delete_token });
    assert.equal(await statusOf(registry.withdraw({ id: sent.id, delete_token })), 204);
  });
});

describe("the operator", () => {
  test("a hidden report stays hidden when it is posted again, even after withdrawing it", async (t) => {
    const registry = await serve(t);
    const sent = report();
    const receipt = await registry.submit(sent);
    await registry.command("hide", sent.id);
    const assertHidden = async () => {
      assert.equal(await statusOf(registry.get(`/api/v1/reports/${sent.id}`)), 404);
      assert.deepEqual([await registry.names(), await registry.api("export")], [[], ""]);
    };
    await assertHidden();
    await registry.post(sent, 2);
    await assertHidden();
    assert.equal(await statusOf(registry.withdraw(receipt)), 204);
    await registry.post(sent, 2);
    await assertHidden();

    assert.equal(await registry.command("hide"), sent.id);
    await registry.command("hide", "--undo", sent.id);
    assert.equal((await registry.onlyDevice()).reports, 1);
  });

  test("blocking hides and refuses all that a submitter sends, and can be undone", async (t) => {
    const registry = await serve(t);
    const lab = bearer(await registry.command("token", "create", "lab"));
    const receipts = [];
    for (const from of [1, 1, 2, lab]) receipts.push(await registry.submit(report(), from));
    await registry.command("block", receipts[0].id, "token:lab");
    assert.equal((await registry.onlyDevice()).reports, 1);
    for (const from of [1, lab]) assert.equal(await statusOf(registry.post(report(), from)), 403);
    await registry.command("block", "--undo", receipts[1].id);
    assert.equal((await registry.onlyDevice()).reports, 3);
  });

  test("one unknown name changes nothing", async (t) => {
    const registry = await serve(t);
    const { id } = await registry.submit(report());
    const { code, err } = await registry.attempt("hide", id, "mistyped");
    assert.deepEqual([code, (await registry.onlyDevice()).reports], [1, 1]);
    assert.match(err, /no report mistyped/);
  });
});

describe("other sites", () => {
  test("their pages cannot write to a registry on loopback", async (t) => {
    const registry = await serve(t, []);
    const { id, delete_token } = await registry.submit(report(), { origin: registry.server.url });
    for (const headers of [
      { origin: "https://other.example" },
      { origin: "null" },
      { origin: "http://127.0.0.1:1" },
      { "sec-fetch-site": "cross-site" },
    ]) {
      for (const path of ["/api/v1/reports", "/api/v1/imports", "/submit", "/withdraw"])
        assert.equal(await statusOf(registry.send("POST", path, { headers, body: JSON.stringify(report()) })), 403);
      const withToken = { ...headers, ...bearer(delete_token) };
      assert.equal(await statusOf(registry.send("DELETE", `/api/v1/reports/${id}`, { headers: withToken })), 403);
    }
  });

  test("nor read it, across origins or under a name of their own", async (t) => {
    const registry = await serve(t, []);
    const { headers } = await registry.get("/api/v1/devices", {}, { origin: "https://other.example" });
    assert.equal(headers["access-control-allow-origin"], undefined);
    assert.equal(headers["cross-origin-resource-policy"], "same-origin");
    const hosts = {
      "other.example": 403,
      "localhost.other.example": 403,
      "127.0.0.1.other.example:80": 403,
      "localhost:1": 200,
      "[::1]:1": 200,
    };
    for (const [host, status] of Object.entries(hosts))
      assert.equal(await statusOf(registry.get("/api/v1/devices", {}, { host })), status, host);
  });

  test("behind a proxy the public address is the registry's own", async (t) => {
    const registry = await serve(t, ["--open", "--public-url", "https://gpus.example/"]);
    await registry.submit(report(), { host: "gpus.example", origin: "https://gpus.example" });
    assert.equal(await statusOf(registry.get("/healthz", {}, { host: "other.example" })), 403);
  });

  test("every response has a strict content security policy", async (t) => {
    const registry = await serve(t);
    for (const path of ["/", "/api/v1/devices", "/api/v1/export", "/nothing", `/${"x".repeat(9000)}`]) {
      const { headers } = await registry.get(path);
      assert.match(headers["content-security-policy"], /^default-src 'none';.*frame-ancestors 'none'/);
      assert.doesNotMatch(headers["content-security-policy"], /unsafe|\*|https?:/);
      assert.equal(headers["x-content-type-options"], "nosniff");
    }
  });
});

describe("rate limits", () => {
  test("each submitter has their own, a refusal says how long to wait, and reading is free", async (t) => {
    const registry = await serve(t, ["--open", "--trusted-proxy", "127.0.0.0/8", "--rate-limit", "3"]);
    for (let i = 0; i < 3; ++i) await registry.submit(report(), 1);
    const { status, headers } = await registry.post(report(), 1);
    assert.ok(status === 429 && headers["retry-after"] > 0 && headers["retry-after"] <= 20);
    await registry.submit(report(), 2);
    for (let i = 0; i < 5; ++i)
      assert.equal(await statusOf(registry.get("/api/v1/devices", {}, { "x-forwarded-for": "2001:db8:1::1" })), 200);
  });

  test("by default a lab's 500 files get through at once", async (t) => {
    const registry = await serve(t, []);
    for (let i = 0; i < 20; ++i) await Promise.all(Array.from({ length: 25 }, () => registry.submit(report())));
    assert.equal((await registry.onlyDevice()).reports, 500);
  });
});
