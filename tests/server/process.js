// Starts the real gpucensus-server, and sends it requests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { buffer, text } from "node:stream/consumers";

// Under a sanitizer, memory and processor time are no measure of the product's, and memory cannot be capped.
// This is a `skip` option for the tests that depend on them.
export const skipUnderSanitizers = process.env.GPUCENSUS_SANITIZER ? "a sanitizer takes memory and time" : false;

// A test may expect a program to fail, or may kill it and ignore its log, so a report fails the whole file.
function failOnSanitizerReport(log) {
  const start = log.search(/^.*(\w+Sanitizer|: runtime error: )/m);
  if (start < 0) return;
  console.error(log.slice(start));
  process.once("exit", () => (process.exitCode = 1));
}

export async function run([program, ...args], { input = "", ...options } = {}) {
  const child = spawn(program, args, options);
  child.stdin.on("error", () => {}).end(input);
  const [out, err, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  failOnSanitizerReport(err);
  return { code, out, err };
}

// Starts a server, and returns once its log has given its address.
export async function listening([program, ...args], address, { keepLog = true } = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  const server = {
    pid: child.pid,
    log: "",
    // Gives the exit status, which is null if the signal itself ended the server.
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await closed)[0];
    },
    peakMebibytes: () => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1] / 1024,
  };
  child.on("close", () => failOnSanitizerReport(server.log));
  await new Promise((ready, failed) => {
    child.stderr.on("data", (part) => {
      if (keepLog || !server.url) server.log += part;
      server.url ??= address.exec(server.log)?.[1];
      if (server.url) ready();
    });
    closed.then(() => failed(new Error(`the server did not start: ${server.log}`)), failed);
  });
  return server;
}

// On a free port of loopback, unless the command says otherwise.
export function listen(command, options) {
  const place = command.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  return listening([...command, ...place], /Listening on (\S+)\n/, options);
}

// Starts a program whose input or output the test drives itself.
export function start(t, [program, ...args]) {
  const child = spawn(program, args);
  t.after(() => child.kill());
  text(child.stderr).then(failOnSanitizerReport);
  return child;
}

export async function request(url, { method = "GET", headers = {}, body, agent = false } = {}) {
  const sent = http.request(url, { method, headers, agent }).end(body);
  const [reply] = await once(sent, "response");
  sent.on("error", () => {}); // a refusal may come before the body is all sent
  const content = (await buffer(reply)).toString();
  const isJson = /[/+]json/.test(reply.headers["content-type"]) && content !== "";
  return {
    status: reply.statusCode,
    headers: reply.headers,
    text: content,
    json: isJson ? JSON.parse(content) : undefined,
  };
}
