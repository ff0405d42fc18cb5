// Every command on a file system that is really full. The test runs itself again in a mount namespace of its
// own, where it can mount small ones. Where the machine forbids that, it skips.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { run } from "./process.js";
import { Registry, binary, serve } from "./registry.js";
import { bulkyReport } from "./storage.js";

if (!process.env.IN_MOUNT_NAMESPACE) {
  const unshared = (command, options) => spawnSync("unshare", ["--map-root-user", "--mount", ...command], options);
  if (unshared(["mount", "-t", "tmpfs", "none", tmpdir()]).status !== 0) {
    console.log("Skipped: this machine does not let `unshare --map-root-user --mount` mount a tmpfs");
    process.exit(77);
  }
  const env = { ...process.env, IN_MOUNT_NAMESPACE: "1" };
  process.exit(unshared(process.argv, { env, stdio: "inherit" }).status ?? 1);
}

const diskIsFull = /^gpucensus-server: cannot write .+: its disk is full\. Free some space/m;

// Runs `use` with a file system of 4 MiB, mounted on a folder within the registry's.
async function withSmallDisk(registry, use) {
  const folder = registry.file("disk");
  mkdirSync(folder);
  execFileSync("mount", ["-t", "tmpfs", "-o", "size=4m", "none", folder]);
  const filler = `${folder}/filler`;
  try {
    await use({
      folder,
      fill: () => assert.throws(() => writeFileSync(filler, Buffer.alloc(2 ** 22 + 1)), { code: "ENOSPC" }),
      free: () => rmSync(filler),
    });
  } finally {
    execFileSync("umount", ["--lazy", folder]);
  }
}

async function assertNamesFullDisk(attempt, what) {
  const { code, err } = await attempt;
  assert.equal(code, 1, what);
  assert.match(err, diskIsFull, `${what}: ${err}`);
}

test("where the database's disk is full, each command says so, and works once there is room", async (t) => {
  const registry = new Registry(t);
  await withSmallDisk(registry, async (disk) => {
    registry.db = `${disk.folder}/registry.db`;
    const { id } = await (await registry.start()).submit(bulkyReport());
    await registry.server.stop();
    writeFileSync(registry.file("more"), JSON.stringify(bulkyReport()));
    const commands = [
      ["backup", "copy"],
      ["export", "whole"],
      ["import", "more"],
      ["rebuild"],
      ["token", "create", "lab"],
      ["token", "revoke", "lab"],
      ["hide", id],
      ["block", id],
    ];
    disk.fill();
    for (const command of [["serve", "--listen", "127.0.0.1:0"], ...commands])
      await assertNamesFullDisk(registry.attempt(...command), command[0]);
    const newDatabase = ["--db", `${disk.folder}/new.db`];
    await assertNamesFullDisk(run([binary, "token", "create", "lab", ...newDatabase]), "a new database");
    disk.free();
    for (const command of commands) await registry.command(...command);
    await registry.start();
  });
});

test("a running server gives 507, logs the cause, and can still be read and backed up", async (t) => {
  const registry = new Registry(t);
  await withSmallDisk(registry, async (disk) => {
    registry.db = `${disk.folder}/registry.db`;
    await (await registry.start()).submit(bulkyReport());
    writeFileSync(registry.file("more"), JSON.stringify(bulkyReport()));
    disk.fill();
    assert.equal((await registry.post(bulkyReport())).status, 507);
    await assertNamesFullDisk(registry.attempt("import", "more"), "import");
    await registry.command("backup", "copy");
    assert.equal((await registry.onlyDevice()).reports, 1);
    disk.free();
    await registry.submit(bulkyReport());
    await registry.assertEqualsRebuild();
    await registry.server.stop();
    assert.match(registry.server.log, diskIsFull);
  });
});

test("a backup or export that runs out of room says so, leaves no file, and can be run again", async (t) => {
  const registry = await serve(t);
  for (let i = 0; i < 5; ++i) await registry.submit(bulkyReport());
  await withSmallDisk(registry, async (disk) => {
    for (const command of [["backup"], ["export"], ["export", "--public"]]) {
      disk.fill();
      await assertNamesFullDisk(registry.attempt(...command, "disk/copy"), command[0]);
      disk.free();
      assert.deepEqual(readdirSync(disk.folder), []);
      await registry.command(...command, "disk/copy");
      assert.deepEqual(readdirSync(disk.folder), ["copy"]);
      rmSync(`${disk.folder}/copy`);
    }
  });
});

test("output that is redirected to a full disk fails the command, and uses up no token's name", async (t) => {
  const registry = await serve(t);
  await registry.command("token", "create", "first");
  await withSmallDisk(registry, async (disk) => {
    disk.fill();
    for (const command of [["export"], ["token", "list"], ["token", "create", "second"]]) {
      const redirected = ["sh", "-c", '"$@" > disk/out', "sh", binary, ...command, "--db", registry.db];
      await assertNamesFullDisk(run(redirected, { cwd: registry.folder }), command[0]);
    }
    await registry.command("token", "create", "second");
  });
});
