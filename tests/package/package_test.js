// The packages that CPack makes of a build folder, unpacked elsewhere and used.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const [build, cmake] = process.argv.slice(2);
const work = mkdtempSync(join(tmpdir(), "gpucensus-"));
after(() => rmSync(work, { recursive: true }));

const usr = join(work, "deb/usr");
const env = { ...process.env, PATH: `${usr}/bin:${process.env.PATH}` };
const run = (program, ...args) => execFileSync(program, args, { cwd: work, env, encoding: "utf8" });
const packages = (ending) => readdirSync(work).filter((name) => name.endsWith(ending)).sort();

run(join(dirname(cmake), "cpack"), "--config", join(build, "CPackConfig.cmake"), "-B", work);
for (const name of packages(".deb")) run("dpkg-deb", "--extract", name, "deb");

test("the packaged programs do the main job", () => {
  assert.match(run(fileURLToPath(new URL("main_job.sh", import.meta.url))), /deb\/usr\/bin\/gpucensus and/);
});

test("the packaged probe finds its layer, and captures", () => {
  const source = fileURLToPath(new URL("../capture/scenes.cl", import.meta.url));
  run("gpucensus", "capture", "-o", "captured", "--", join(build, "tests/capture/scenes_program"), source, "add");
  assert.match(readFileSync(join(work, "captured/suite.json"), "utf8"), /"kernel": "add"/);
});

test("the archives and cmake --install hold what the .deb files do", () => {
  const listing = (folder) => run("find", folder, "-type", "f", "-printf", "%P\n").split("\n").sort();
  mkdirSync(join(work, "archive"));
  for (const name of packages(".tar.gz")) run("tar", "-xzf", name, "-C", "archive");
  run(cmake, "--install", build, "--prefix", "installed");
  assert.deepEqual(listing("archive"), listing(usr));
  assert.deepEqual(listing("installed"), listing(usr));
});

test("the programs look for no library in the build folder or a conda prefix", () => {
  for (const name of ["gpucensus", "gpucensus-server"]) {
    assert.doesNotMatch(run("readelf", "--dynamic", join(usr, "bin", name)), /RPATH|RUNPATH|NEEDED.*\//);
  }
});

test("the probe depends on the C library alone, and the registry names SQLite", () => {
  const depends = (prefix) => run("dpkg-deb", "--field", packages(".deb").find((n) => n.startsWith(prefix)), "Depends");
  assert.match(depends("gpucensus_"), /^libc6 \([^)]*\)\n$/);
  assert.match(depends("gpucensus-server_"), /libsqlite3/);
});

test("the unit starts the registry with options that it has", () => {
  const unit = readFileSync(join(usr, "lib/systemd/system/gpucensus-server.service"), "utf8");
  const [program, command, ...rest] = unit.match(/^ExecStart=(.*)/m)[1].split(" ");
  const options = rest.filter((word) => word.startsWith("--"));
  const help = run(program, command, "--help").split(/\s+/);
  assert.deepEqual(options.filter((option) => help.includes(option)), ["--db"]);
  assert.deepEqual(options, ["--db"]);
});

test("the shell completes commands, options and workloads", () => {
  const complete = (line) => {
    const words = line.split(" ");
    const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _gpucensus "$1" "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo -n "\${COMPREPLY[*]}"`;
    return run("bash", "-c", script, join(usr, "share/bash-completion/completions", words[0]), ...words);
  };
  assert.equal(complete("gpucensus wi"), "withdraw");
  assert.equal(complete("gpucensus --sub"), "--submit");
  assert.equal(complete("gpucensus run --out"), "--output");
  assert.equal(complete("gpucensus check --pro"), "--profile");
  assert.equal(complete("gpucensus run --only fp32,vector_"), "fp32,vector_add");
  assert.equal(complete("gpucensus apply med"), "median3 median5");
  assert.equal(complete("gpucensus show "), "");
  assert.equal(complete("gpucensus-server token re"), "revoke");
  assert.equal(complete("gpucensus-server serve --tru"), "--trusted-proxy");
});
