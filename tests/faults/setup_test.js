// What `scripts/build` installs and configures for each platform, with stand-ins for apt and CMake.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { rig } from "./rig.js";

const source = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

async function build(t, args, env = {}) {
  const machine = rig(t);
  cpSync(source("scripts"), machine.path("scripts"), { recursive: true });
  const calls = machine.put("calls", "");
  for (const name of ["apt-get", "cmake", "micromamba"])
    machine.put(`bin/${name}`, `#!/bin/sh\necho ${name} "$@" >>${calls}\n`, 0o755);
  machine.put("bin/sudo", `#!/bin/sh\necho sudo >>${calls}\nexec "$@"\n`, 0o755);
  machine.put("bin/dpkg-query", "#!/bin/sh\nexit 1\n", 0o755);
  machine.put("bin/apt-cache", "#!/bin/sh\necho Candidate: 1\n", 0o755);
  const outcome = await machine.start("scripts/build", args, {
    env: { PATH: `${machine.path("bin")}:${process.env.PATH}`, ...env },
  });
  return { ...outcome, calls: readFileSync(calls, "utf8") };
}

const presets = JSON.parse(readFileSync(source("CMakePresets.json"))).configurePresets.map((preset) => preset.name);
const FOR_THE_SERVER = /sqlite|ssl|zstd|httplib|\binja/;

const compilers = {
  "aarch64-linux": /micromamba .*sysroot_linux-aarch64=2\.17/,
  "armv7-linux": /apt-get install .*g\+\+-arm-linux-gnueabihf/,
  "android-arm64-v8a": /apt-get install .*ninja-build/,
  "android-armeabi-v7a": /apt-get install .*ninja-build/,
};
for (const [target, installed] of Object.entries(compilers)) {
  it(`--target ${target} sets up its tools and nothing of the server's`, async (t) => {
    const { code, err, calls } = await build(t, ["--target", target]);
    assert.equal(code, 0, err);
    assert.match(calls, installed);
    assert.doesNotMatch(calls, FOR_THE_SERVER);
    assert.match(calls, new RegExp(`cmake --preset ${target} .*\ncmake --build build-${target} `));
    assert.ok(presets.includes(target));
  });
}

it("Termux gets its own packages, without sudo, and the probe alone", async (t) => {
  const { code, err, calls } = await build(t, [], { TERMUX_VERSION: "0.118" });
  assert.equal(code, 0, err);
  assert.match(calls, /apt-get install .* clang cmake git ninja .*\ncmake --preset termux /);
  assert.doesNotMatch(calls, new RegExp(`sudo|pocl|${FOR_THE_SERVER.source}`));
  assert.ok(presets.includes("termux"));
});

it("an unknown target is refused with the list, before anything is installed", async (t) => {
  const { code, err, calls } = await build(t, ["--target=arm64"]);
  assert.deepEqual([code, calls], [1, ""]);
  assert.match(err, /takes aarch64-linux, armv7-linux, /);
});

it("an Android preset without an NDK says where to get one", async (t) => {
  const machine = rig(t);
  const { code, err } = await machine.start("cmake", [
    "-S",
    source(""),
    "--preset",
    "android-armeabi-v7a",
    "-B",
    machine.path("build"),
  ]);
  assert.equal(code, 1);
  assert.match(err, /No Android NDK was found[^]*ANDROID_NDK_HOME/);
});
