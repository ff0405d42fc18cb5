// `submit`, `withdraw` and `--submit`, against mock registries on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync, statSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";

import { sandbox } from "./sandbox.js";

const accept = (request, reply) =>
  reply.writeHead(201).end(JSON.stringify({ id: JSON.parse(request.body).id }));
const answer = (status, detail, headers) => (_, reply) =>
  reply.writeHead(status, headers).end(JSON.stringify({ detail }));
const hangUp = (_, reply) => reply.destroy();

// Gives each request to the next handler, and the rest to the last.
async function registry(t, handlers, tls) {
  const requests = [];
  const server = (tls ? https : http).createServer(tls ?? {}, async (incoming, reply) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await text(incoming), time: performance.now() };
    handlers[Math.min(requests.push(request), handlers.length) - 1](request, reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { requests, url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}` };
}

const savedCopies = (folder) => readdirSync(folder).filter((name) => name.startsWith("gpucensus-"));
const laterCommand = (err) => err.trimEnd().split("\n").at(-1);

describe("submitting", { concurrency: true }, () => {
  test("a report is posted with the submit token, and its address is printed", async (t) => {
    const { run, report } = sandbox(t);
    const { url, requests } = await registry(t, [accept]);
    const id = await report("r.json");
    const { code, out } = await run(["submit", "r.json", "--to", `${url}/lab/`], {
      env: { GPUCENSUS_TOKEN: "secret\n" },
    });
    assert.deepEqual([code, out], [0, `${url}/lab/reports/${id}\n`]);
    const [{ method, url: path, headers, body }] = requests;
    assert.deepEqual([method, path, headers.authorization], ["POST", "/lab/api/v1/reports", "Bearer secret"]);
    assert.equal(JSON.parse(body).id, id);
  });

  test("the delete token is kept privately before sending, so a lost reply loses nothing", async (t) => {
    const { run, report, folder } = sandbox(t);
    const id = await report("r.json");
    const state = join(folder, ".local/state/gpucensus");
    let kept;
    const look = (request, reply) => {
      const tokens = join(state, "delete-tokens");
      const file = join(tokens, readdirSync(tokens)[0], id);
      kept = [readFileSync(file, "utf8").trim(), statSync(file).mode & 0o777, statSync(state).mode & 0o777];
      hangUp(request, reply);
    };
    const { url, requests } = await registry(t, [look, answer(403), answer(403), answer(204)]);
    assert.equal((await run(["submit", "r.json", "--to", url])).code, 1);
    assert.equal((await run(["submit", "r.json", "--to", url])).code, 1);
    assert.match(kept[0], /^[0-9a-f]{64}$/);
    assert.deepEqual(kept.slice(1), [0o600, 0o700]);
    assert.deepEqual(
      requests.map(({ headers }) => headers["x-delete-token"]),
      Array(3).fill(kept[0]),
    );

    assert.equal((await run(["withdraw", `${url}/reports/${id}`, "--from", url])).code, 0);
    const { method, url: path, headers } = requests[3];
    assert.deepEqual(
      [method, path, headers.authorization],
      ["DELETE", `/api/v1/reports/${id}`, `Bearer ${kept[0]}`],
    );
  });

  test("one registry never sees another's delete token", async (t) => {
    const { run, report } = sandbox(t);
    const [first, second] = [
      await registry(t, [accept]),
      await registry(t, [accept, answer(403, "wrong token")]),
    ];
    const id = await report("r.json");
    await run(["submit", "r.json", "--to", first.url]);
    assert.match((await run(["withdraw", id, "--from", second.url])).err, /no delete token/);
    await run(["submit", "r.json", "--to", second.url]);
    assert.notEqual(
      first.requests[0].headers["x-delete-token"],
      second.requests[0].headers["x-delete-token"],
    );

    const refused = await run(["withdraw", id, "--from", second.url, "--token", "given"]);
    assert.deepEqual([refused.code, second.requests[1].headers.authorization], [1, "Bearer given"]);
    assert.match(refused.err, /403: wrong token/);
  });

  test("where the delete token cannot be saved, it is shown", async (t) => {
    const { run, report } = sandbox(t);
    const { url, requests } = await registry(t, [accept]);
    await report("r.json");
    const { code, err } = await run(["submit", "r.json", "--to", url], { env: { HOME: "" } });
    assert.ok(code === 0 && err.includes(requests[0].headers["x-delete-token"]));
  });

  test("Retry-After is waited for", async (t) => {
    const { run, report } = sandbox(t);
    const { url, requests } = await registry(t, [answer(429, "", { "Retry-After": "1" }), accept]);
    await report("r.json");
    assert.equal((await run(["submit", "r.json", "--to", url])).code, 0);
    assert.ok(requests[1].time - requests[0].time >= 990);
  });

  test("a refused or invalid file does not hold up the others", async (t) => {
    const { run, report, write } = sandbox(t);
    const { url } = await registry(t, [answer(409, "another \x1b[2J body"), accept]);
    await report("a.json");
    write("b.json", "not JSON");
    const id = await report("c.json");
    const { code, out, err } = await run(["submit", "a.json", "b.json", "c.json", "--to", url]);
    assert.deepEqual([code, out], [1, `${url}/reports/${id}\n`]);
    assert.match(err, /a\.json.*409: another.*\n.*b\.json is not a valid report/);
    assert.ok(!err.includes("\x1b"));
  });

  test("when the registry is down, the printed command sends the rest later", async (t) => {
    const { run, start, report } = sandbox(t);
    const { url, requests } = await registry(t, [accept, ...Array(5).fill(hangUp), accept]);
    const names = ["a.json", "it's $HOME.json", "c.json"];
    const ids = await Promise.all(names.map((name) => report(name)));
    const { code, err } = await run(["submit", ...names, "--to", url]);
    assert.deepEqual([code, requests.length], [1, 6]);
    const later = await start("sh", ["-c", laterCommand(err)]);
    assert.equal(later.out, `${url}/reports/${ids[1]}\n${url}/reports/${ids[2]}\n`);
  });

  test("--submit keeps the report on disk until a registry has it", async (t) => {
    const { run, start, folder } = sandbox(t);
    const { url, requests } = await registry(t, [answer(503, "full", { "Retry-After": "3600" }), accept]);
    const survey = ["run", "--api", "opencl", "--only", "vector_add", "--json", "--submit", url];
    const failed = await run(survey);
    assert.equal(failed.code, 1);
    assert.deepEqual(savedCopies(folder), [`gpucensus-${JSON.parse(failed.out).id}.json`]);
    assert.equal((await start("sh", ["-c", laterCommand(failed.err)])).code, 0);
    assert.equal(requests[1].body, requests[0].body);

    const sent = await run(["info", "--json", "--submit", url]);
    assert.ok(sent.code === 0 && sent.err.includes(`${url}/reports/${JSON.parse(sent.out).id}`));
    assert.equal(savedCopies(folder).length, 1);
  });

  test("a redirect is not followed, and a stranger that answers 200 is no success", async (t) => {
    const { run, report } = sandbox(t);
    const elsewhere = await registry(t, [accept]);
    const flood = (_, reply) => reply.end("x".repeat(1 << 20));
    const { url } = await registry(t, [answer(307, "", { Location: elsewhere.url }), answer(200), flood]);
    await report("r.json");
    for (const cause of [/redirect/, /not a gpucensus registry/, /too large/]) {
      const { code, err } = await run(["submit", "r.json", "--to", url]);
      assert.equal(code, 1);
      assert.match(err, cause);
    }
    assert.equal(elsewhere.requests.length, 0);
  });

  test("HTTPS needs a trusted certificate for the host", async (t) => {
    const { run, start, report, folder } = sandbox(t);
    await report("r.json");
    const serve = async (name) => {
      const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test";
      await start("openssl", `${request} -addext subjectAltName=${name} -keyout key -out cert`.split(" "));
      const [key, cert] = ["key", "cert"].map((file) => readFileSync(join(folder, file)));
      return registry(t, [accept], { key, cert });
    };
    const trusting = { env: { SSL_CERT_FILE: join(folder, "cert") } };

    const right = await serve("IP:127.0.0.1");
    assert.match((await run(["submit", "r.json", "--to", right.url])).err, /could not be verified/);
    assert.equal(right.requests.length, 0);
    assert.equal((await run(["submit", "r.json", "--to", right.url], trusting)).code, 0);

    const wrong = await serve("DNS:other.example");
    assert.match((await run(["submit", "r.json", "--to", wrong.url], trusting)).err, /certificate/);
    assert.equal(wrong.requests.length, 0);
  });

  test("a bad address, token or id is a usage error, and nothing is sent", async (t) => {
    const { run } = sandbox(t);
    const { url, requests } = await registry(t, [accept]);
    assert.equal((await run(["run", "--submit", url.replace("http://", "")])).code, 2);
    assert.equal((await run(["run", "--submit", url], { env: { GPUCENSUS_TOKEN: "a\r\nX: y" } })).code, 2);
    assert.equal((await run(["withdraw", "..", "--from", url, "--token", "a"])).code, 2);
    assert.equal(requests.length, 0);
  });
});
