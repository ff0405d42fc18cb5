// `adb` against a stand-in, and `ssh` against a real sshd on loopback.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { kernelCache, probe } from "../commands/sandbox.js";
import { IN_WRITE, MiB, assertTrueAndPrivate, isRunning, query, rig, statuses, until } from "./rig.js";
import { copyExample, edit } from "./suites.js";

async function listening(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return server.address().port;
}

async function registry(t) {
  const received = [];
  const server = createHttpServer(async (request, response) => {
    const body = await text(request);
    const { id } = received[received.push(JSON.parse(body)) - 1];
    response.writeHead(201).end(JSON.stringify({ id, url: `/reports/${id}` }));
  });
  return { url: `http://127.0.0.1:${await listening(t, server)}`, received };
}

// `remote` gives the command's words, and `leftovers` what is still on the other machine.
function itStopsAndCleansUp(open) {
  it("brings back the results so far on Ctrl-C, having shown progress meanwhile", async (t) => {
    const { machine, remote, leftovers } = await open(t, { launch: "hang", only: IN_WRITE });
    const { pid, seen, ended } = machine.launch([...remote, "--only=copy,write,launch", "--json"]);
    await until(() => machine.reached("hanging").length && /2\/3 write/.test(seen.err), "progress shows the hang");
    process.kill(-pid, "SIGINT");
    const { devices } = await machine.parse(await ended);
    assert.deepEqual(statuses(devices[0]), { copy: "ok", write: "skipped", launch: "skipped" });
    assert.deepEqual(leftovers(), []);
    await until(() => !machine.reached().some(isRunning), "every worker ends");
  });

  it("says so, and cleans up, when the binary does not run there", async (t) => {
    const { machine, remote, leftovers } = await open(t, {});
    const own = remote.filter((word) => !word.startsWith("--binary"));
    const { code, err } = await machine.run([...own, "--binary", machine.put("other", "\x7FELF\0\0\0")]);
    assert.equal(code, 1);
    assert.match(err, /other failed there, on [\w-]+: /);
    assert.deepEqual(leftovers(), []);
  });
}

// Every device is busy, which keeps the run short. Each has more extensions than an H100, and a result for each workload.
function itCarriesLargeReports(open) {
  it("brings back, labels, saves, shows and submits a report of 64 devices", async (t) => {
    const extensions = Array.from({ length: 400 }, (_, i) => `cl_fake_extension_${i}`).join(" ");
    const faults = { pocl_devices: "basic ".repeat(64), context: -2, [query.extensions]: extensions };
    const { machine, remote } = await open(t, faults);
    const { url, received } = await registry(t);
    const outcome = await machine.run([...remote, "--label=rack 7", "--json", "-o", "rack.json", "--submit", url]);
    const report = await machine.parse(outcome);
    assert.ok(outcome.out.length > 2 * MiB, `${outcome.out.length} bytes`);
    assert.deepEqual([report.label, report.devices.length], ["rack 7", 64]);
    assert.match((await machine.run(["show", "rack.json"])).out, /^rack 7: [^]*Device 63: /);
    assert.equal((await machine.run(["submit", "rack.json", "--to", url])).code, 0);
    assert.deepEqual(received, [report, report]);
  });
}

function itCarriesSuites(open) {
  it("runs a suite there, and brings back its findings and kept outputs, but not in the report", async (t) => {
    const { machine, remote, leftovers } = await open(t, {});
    const suite = copyExample(machine);
    edit(machine, "camera/softmax.cl", "largest = row[0]", "largest = secret");
    const outcome = await machine.run([...remote, "--suite", suite, "--keep=kept", "--json"]);
    const [device] = (await machine.parse(outcome)).devices;
    assert.deepEqual(statuses(device), { "camera/nv21": "ok", "camera/softmax": "compile_error" });
    assert.match(outcome.err, /^\| .*softmax.cl:6:.*secret/m);
    assert.doesNotMatch(outcome.out, /secret/);
    const start = (name) => [readFileSync(machine.path(name)).length, readFileSync(machine.path(name)).subarray(0, 128)];
    assert.deepEqual(start("kept/device0/nv21.arg1.npy"), start("camera/rgba.npy"));

    edit(machine, suite, '{"int": 64}', '{"float": 64}');
    const { code, err } = await machine.run([...remote, "--suite", suite]);
    assert.deepEqual([code, /test 'nv21': args\[2\]: the kernel takes int/.test(err)], [2, true], err);
    assert.deepEqual(leftovers(), []);
  });
}

describe("adb", { concurrency: 2 }, () => {
  // Phones by their names in `adb devices`, each with its state. A name starts with the serial number.
  function desk(t, states, faults = {}, abi = "arm64-v8a") {
    const machine = rig(t);
    machine.drive(faults);
    mkdirSync(machine.path("bin"));
    symlinkSync(fileURLToPath(new URL("../fakes/adb", import.meta.url)), machine.path("bin/adb"));
    Object.assign(machine.env, {
      PATH: `${machine.path("bin")}:${process.env.PATH}`,
      FAKE_PHONES: machine.path("phones"),
    });
    Object.entries(states).forEach(([serial, state], i) => {
      machine.put(`phones/${serial}/state`, state);
      machine.put(`phones/${serial}/system/build.prop`, `ro.product.model=Phone ${i}`);
      const getprop = `#!/bin/sh\nif [ "$1" = ro.serialno ]; then echo '${serial.split(/[.:]/)[0]}'; else echo ${abi}; fi\n`;
      machine.put(`phones/${serial}/system/bin/getprop`, getprop, 0o755);
      mkdirSync(machine.path(`phones/${serial}/data/local/tmp`), { recursive: true });
    });
    const leftovers = () =>
      Object.keys(states).flatMap((serial) => readdirSync(machine.path(`phones/${serial}/data/local/tmp`)));
    return { machine, leftovers, remote: ["adb", `--binary=${probe}`, "--api=opencl"] };
  }

  it("surveys the one phone, saves and submits its report without the serial number, and cleans up", async (t) => {
    const { machine, remote, leftovers } = desk(t, { SERIAL1: "device" });
    const { url, received } = await registry(t);
    const outcome = await machine.run([...remote, "--only=launch", "--json", "-o", "phone.json", "--submit", url]);
    const report = await machine.parse(outcome);
    assert.deepEqual(
      [report.host.kind, report.host.model, statuses(report.devices[0])],
      ["phone", "Phone 0", { launch: "ok" }],
    );
    assert.match(outcome.err, /SERIAL1: 1\/1 launch/);
    assert.doesNotMatch(outcome.out, /SERIAL1/);
    assert.deepEqual(received, [report]);
    assert.deepEqual(JSON.parse(readFileSync(machine.path("phone.json"))), report);
    assert.deepEqual(leftovers(), []);
  });

  it("takes the build for the phone's ABI, or says how to make it", async (t) => {
    const { machine } = desk(t, { SERIAL1: "device" }, {}, "armeabi-v7a");
    for (const build of ["build", "build-android-arm64-v8a", "build-android-armeabi-v7a"])
      mkdirSync(machine.path(`${build}/bin`), { recursive: true });
    copyFileSync(probe, machine.path("build/bin/gpucensus"));
    machine.put("build-android-arm64-v8a/bin/gpucensus", "for the other ABI");
    const run = () =>
      machine.start("build/bin/gpucensus", ["adb", "--api=opencl", "--only=launch", "--json"], { env: machine.env });
    const refused = await run();
    assert.equal(refused.code, 1);
    assert.match(refused.err, /scripts\/build --target android-armeabi-v7a/);
    symlinkSync(probe, machine.path("build-android-armeabi-v7a/bin/gpucensus"));
    assert.equal((await machine.parse(await run())).devices.length, 1);
  });

  it("--all shows the phones side by side, and those that are not ready cost the others nothing", async (t) => {
    const states = {
      "A:5555": "device",
      B: "device",
      C: "unauthorized",
      D: "offline",
      E: "no permissions (missing udev rules?)",
    };
    const { machine, remote, leftovers } = desk(t, states);
    const { code, out, err } = await machine.run([...remote, "--all", "--only=launch", "-o", "all.json"]);
    assert.equal(code, 1);
    assert.match(out, /Side by side\n +Phone 0 +Phone 1\n.*\n +launch +\S+ +[\d.,]+ +[\d.,]+\n/);
    assert.match(err, /C: .*unauthorised.*allow USB debugging[^]*D: .*offline[^]*E: .*plugdev/);
    for (const name of ["all-A_5555.json", "all-B.json"])
      assertTrueAndPrivate(JSON.parse(readFileSync(machine.path(name))), machine.folder);
    assert.deepEqual(leftovers(), []);
  });

  it("--all runs them at once", async (t) => {
    const { machine, remote } = desk(t, { A: "device", B: "device" }, { launch: "hang" });
    const { pid, ended } = machine.launch([...remote, "--all", "--only=launch", "--timeout=300"]);
    await until(() => machine.reached("hanging").length === 2, "both are at work");
    process.kill(-pid, "SIGINT");
    assert.equal((await ended).code, 0);
  });

  it("a phone that is attached by USB and by Wi-Fi is surveyed once, over USB", async (t) => {
    const twice = { "A:5555": "device", A: "device" };
    const wireless = { "B:5555": "device", "B._adb-tls-connect._tcp": "device" };
    const { machine, remote } = desk(t, { ...twice, ...wireless });
    assert.equal((await machine.run([...remote, "--all", "--only=launch", "-o", "lab.json"])).code, 0);
    const saved = readdirSync(machine.folder).filter((name) => name.startsWith("lab-"));
    assert.deepEqual(saved.sort(), ["lab-A.json", "lab-B._adb-tls-connect._tcp.json"]);

    const one = desk(t, twice);
    const outcome = await one.machine.run([...one.remote, "--only=launch", "--json", "--label=shelf 3"]);
    assert.equal((await one.machine.parse(outcome)).label, "shelf 3");
  });

  itCarriesSuites((t, faults) => desk(t, { A: "device" }, faults));
  itCarriesLargeReports((t, faults) => desk(t, { A: "device" }, faults));

  const refusals = {
    "one label for several phones": [{ A: "device" }, ["--all", "--label=x"], 2, /--label names one unit/],
    "no phone": [{}, [], 1, /no device is attached/],
    "two phones and no choice": [{ A: "device", B: "device" }, [], 2, /several devices are attached \(A, B\)/],
    "a serial number that is not there": [{ A: "device" }, ["--serial=B"], 1, /B: .*unplugged/],
    "a misspelt workload": [{ A: "device" }, ["--only=$(touch x)"], 2, /no workload or group/],
  };
  for (const [name, [states, words, code, message]] of Object.entries(refusals)) {
    it(`explains ${name}`, async (t) => {
      const { machine, remote } = desk(t, states);
      const outcome = await machine.run([...remote, ...words]);
      assert.equal(outcome.code, code);
      assert.match(outcome.err, message);
    });
  }

  it("explains that adb is not installed", async (t) => {
    const machine = rig(t);
    machine.env.PATH = machine.folder;
    assert.match((await machine.run(["adb"])).err, /adb is not on the PATH. Install it/);
  });

  it("explains a phone that is unplugged on the way, which cleans up by itself", async (t) => {
    const { machine, remote, leftovers } = desk(t, { A: "device" }, { launch: "hang" });
    machine.env.POCL_CACHE_DIR = "/proc/none"; // like a phone's shell, it has to make a temporary cache
    const { ended } = machine.launch([...remote, "--only=launch"]);
    await until(() => machine.reached("hanging").length, "it is at work");
    rmSync(machine.path("phones/A/state"));
    const { code, err } = await ended;
    assert.equal(code, 1);
    assert.match(err, /A: the survey broke off: it is unplugged/);
    await until(() => leftovers().length === 0 && !machine.reached().some(isRunning), "the phone is clean");
  });

  itStopsAndCleansUp((t, faults) => desk(t, { A: "device" }, faults));
});

const SSHD = "/usr/sbin/sshd";
describe("ssh", { concurrency: 2, skip: !existsSync(SSHD) && "`scripts/setup sshd` installs an ssh server" }, () => {
  // An sshd for each connection, on a port of this test's. `board` is run in the login's shell first.
  async function board(t, faults = {}, greeting = "true") {
    const machine = rig(t);
    machine.drive(faults);
    for (const key of ["host", "user", "stranger"])
      execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", machine.path(key)]);
    mkdirSync(machine.path("there"));
    if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
    const settings = [
      `HostKey ${machine.path("host")}`,
      `AuthorizedKeysFile ${machine.path("user.pub")}`,
      "StrictModes no",
      "AuthenticationMethods publickey",
      `SetEnv HOME=${machine.folder} TMPDIR=${machine.path("there")} POCL_CACHE_DIR=${kernelCache} GPUCENSUS_OPENCL_LIBRARY=${machine.env.GPUCENSUS_OPENCL_LIBRARY}`,
      `ForceCommand ${greeting}; eval "$SSH_ORIGINAL_COMMAND"`,
    ];
    const config = machine.put("sshd_config", `${settings.join("\n")}\n`);
    const daemons = [];
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      daemons.push(spawn(SSHD, ["-i", "-f", config], { stdio: [socket, socket, "ignore"] }));
      socket.destroy();
    });
    const port = await listening(t, server);
    t.after(() => daemons.forEach((daemon) => daemon.kill()));
    const known = machine.put("known_hosts", `[127.0.0.1]:${port} ${readFileSync(machine.path("host.pub"))}`);
    const login = (key) =>
      ["ssh", `ssh://127.0.0.1:${port}`, "--api=opencl"].concat(
        [
          `IdentityFile=${machine.path(key)}`,
          "IdentitiesOnly=yes",
          `UserKnownHostsFile=${known}`,
          "BatchMode=yes",
          "ProxyCommand=none",
        ].flatMap((one) => ["--ssh-option", one]),
      );
    return { machine, daemons, login, remote: login("user"), leftovers: () => readdirSync(machine.path("there")) };
  }

  it("surveys over one login, past a talkative login script, submits, and cleans up", async (t) => {
    const { machine, daemons, remote, leftovers } = await board(t, {}, "echo '{ Welcome }'");
    const { url, received } = await registry(t);
    const outcome = await machine.run([...remote, "--only=launch", "--json", "--submit", url]);
    const report = await machine.parse(outcome);
    assert.deepEqual([report.host.launched_by, statuses(report.devices[0])], ["ssh", { launch: "ok" }]);
    assert.doesNotMatch(outcome.out, /127\.0\.0\.1/);
    assert.deepEqual([received, leftovers(), daemons.length], [[report], [], 1]);
    await until(() => daemons[0].exitCode !== null, "the connection is closed");
  });

  for (const [machineName, bits, target] of [
    ["aarch64", 64, "aarch64-linux"],
    ["aarch64", 32, "armv7-linux"],
    ["armv7l", 32, "armv7-linux"],
  ]) {
    it(`asks for the ${target} build for ${bits}-bit programs on an ${machineName} kernel`, async (t) => {
      const { machine, remote } = await board(t, {}, "PATH=$HOME/bin:$PATH");
      machine.put("bin/uname", `#!/bin/sh\necho Linux ${machineName}\n`, 0o755);
      machine.put("bin/getconf", `#!/bin/sh\necho ${bits}\n`, 0o755);
      machine.put(`gpucensus-${target}`, "#!/bin/sh\necho the right build >&2; exit 1\n");
      copyFileSync(probe, machine.path("gpucensus"));
      assert.match((await machine.start("./gpucensus", remote)).err, /failed there.*the right build/);
    });
  }

  it("explains a key that is refused", async (t) => {
    const { machine, login } = await board(t);
    const { code, err } = await machine.run(login("stranger"));
    assert.equal(code, 1);
    assert.match(err, /cannot log in: .*Permission denied/);
  });

  itCarriesSuites(board);
  itCarriesLargeReports(board);
  itStopsAndCleansUp(board);
});
