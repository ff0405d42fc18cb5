// The host is named from its own files, and a sustained load shows it throttling.
import assert from "node:assert/strict";
import { it } from "node:test";
import { probe } from "../commands/sandbox.js";
import { USER, isRunning, rig, statuses, until } from "./rig.js";

const tree = (model, ...compatible) => ({
  "/proc/device-tree/model": `${model}\0`,
  "/proc/device-tree/compatible": `${compatible.join("\0")}\0`,
  "/proc/device-tree/serial-number": "SECRET\0",
});
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, `${text}\n`]));
const dmi = (fields) => under("/sys/class/dmi/id", { product_serial: "SECRET", ...fields });
const zone = (number, type, temp) => under(`/sys/class/thermal/thermal_zone${number}`, { type, temp });
const supply = (name, fields) => under(`/sys/class/power_supply/${name}`, fields);
const NVPMODEL = "< POWER_MODEL ID=0 NAME=MAXN >\nCPU_ONLINE CORE_0 1\n< POWER_MODEL ID=1 NAME=7W >\n";

// Each machine's files, in the form that such machines have them, and what they must come to.
const machines = {
  "a Raspberry Pi 5": [
    {
      ...tree("Raspberry Pi 5 Model B Rev 1.0", "raspberrypi,5-model-b", "brcm,bcm2712"),
      "/etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nNAME="Debian GNU/Linux"\nVERSION_ID="12"\n',
      ...zone(0, "cpu-thermal", 48150),
    },
    {
      kind: "board",
      maker: "Raspberry Pi",
      soc: "bcm2712",
      os: "Debian GNU/Linux",
      os_version: "12",
      temperature_c: 48.2,
      on_battery: null,
      l4t: null,
      launched_by: "shell",
    },
  ],
  "a Jetson Orin Nano in its 7 W mode": [
    {
      ...tree(
        "NVIDIA Jetson Orin Nano Developer Kit",
        "nvidia,p3768-0000+p3767-0005",
        "nvidia,p3767-0005",
        "nvidia,tegra234",
      ),
      "/etc/nv_tegra_release": "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic\n# KERNEL_VARIANT: oot\n",
      "/var/lib/nvpmodel/status": "pmode:0001",
      "/etc/nvpmodel.conf": NVPMODEL,
      ...zone(0, "cpu-thermal", 61000),
      ...zone(1, "gpu-thermal", 52500),
    },
    {
      kind: "board",
      maker: "NVIDIA",
      module: "Jetson Orin Nano 8GB",
      soc: "tegra234",
      power_mode: "7W",
      l4t: "36.4.3",
      temperature_c: 52.5,
    },
  ],
  "an Orin NX on the same carrier": [
    tree(
      "NVIDIA Jetson Orin Nano Developer Kit",
      "nvidia,p3768-0000+p3767-0000",
      "nvidia,p3767-0000",
      "nvidia,tegra234",
    ),
    { module: "Jetson Orin NX 16GB", power_mode: null },
  ],
  "a Jetson Nano whose GPU sensor is off": [
    {
      ...tree(
        "NVIDIA Jetson Nano Developer Kit",
        "nvidia,p3449-0000-b00+p3448-0000-b00",
        "nvidia,jetson-nano",
        "nvidia,tegra210",
      ),
      "/var/lib/nvpmodel/status": "pmode:0000 fmode:quiet",
      "/etc/nvpmodel.conf": NVPMODEL,
      ...zone(0, "GPU-therm", -256000),
      ...zone(1, "CPU-therm", 33000),
    },
    { module: "Jetson Nano", power_mode: "MAXN", temperature_c: 33 },
  ],
  "a laptop on its battery": [
    {
      ...dmi({ sys_vendor: "LENOVO", product_name: "21CB000GUS", product_version: "ThinkPad X1 Carbon Gen 10" }),
      "/proc/cpuinfo": "processor\t: 0\nmodel name\t: 12th Gen Intel(R) Core(TM) i7-1260P\n",
      ...supply("AC", { type: "Mains", online: 0 }),
      ...supply("BAT0", { type: "Battery", status: "Discharging" }),
    },
    {
      kind: "computer",
      maker: "LENOVO",
      model: "ThinkPad X1 Carbon Gen 10",
      soc: "12th Gen Intel(R) Core(TM) i7-1260P",
      on_battery: true,
    },
  ],
  "a PC built from parts, with a wireless mouse": [
    {
      ...dmi({
        sys_vendor: "To Be Filled By O.E.M.",
        product_name: "To Be Filled By O.E.M.",
        board_vendor: "ASRock",
        board_name: "B550M Pro4",
      }),
      ...supply("hidpp_battery_0", { type: "Battery", scope: "Device", status: "Discharging" }),
    },
    { kind: "computer", maker: "ASRock", model: "B550M Pro4", on_battery: null },
  ],
  "an older phone that is charging": [
    {
      "/system/build.prop":
        "# begin\nro.product.manufacturer=samsung\nro.product.model=SM-G950F\nro.board.platform=exynos5\nro.build.version.release=9\nro.build.id=PPR1\nro.build.version.incremental=eng.SECRET.1\n",
      ...supply("battery", { type: "Battery", status: "Charging", temp: 314 }),
      ...supply("usb", { type: "USB", online: 1 }),
    },
    {
      kind: "phone",
      maker: "samsung",
      model: "SM-G950F",
      soc: "exynos5",
      os: "Android",
      os_version: "9",
      os_build: "PPR1",
      temperature_c: 31.4,
      on_battery: false,
    },
  ],
  "a phone whose vendor build has a placeholder for its date": [
    { "/system/build.prop": "ro.vendor.build.date.utc=1230768000\nro.build.date.utc=1709596800\n" },
    { os_build_date: "2024-03-05", marketing_name: null },
  ],
  "a phone whose maker's name for it holds its user's": [
    { "/system/build.prop": `ro.config.marketing_name=Phone of ${USER}\nro.build.date.utc=99999999999999\n` },
    { os_build_date: null, marketing_name: "Phone of <user>" },
  ],
  "an Android TV box": [
    { "/system/build.prop": "ro.build.characteristics=nosdcard,tv\n" },
    { kind: "board", os: "Android" },
  ],
  "a machine whose files are nonsense": [
    { ...tree(`\x1B[2J${"x".repeat(100_000)}`, ","), "/etc/os-release": "NAME\n=\n\0", ...zone(0, "gpu", "1e999") },
    { kind: "board", os: "Linux", temperature_c: null },
  ],
};

async function assertHost(machine, expected) {
  machine.env.GPUCENSUS_CUDA_LIBRARY = machine.path("none.so");
  const { host } = await machine.report("info", "--api=cuda");
  for (const [key, value] of Object.entries(expected))
    assert.equal(host[key] === "" ? null : (host[key] ?? null), value, key);
  assert.doesNotMatch(JSON.stringify(host), /SECRET/);
}

for (const [name, [files, expected]] of Object.entries(machines)) {
  it(`${name} is recognised`, (t) => {
    const machine = rig(t);
    machine.furnish(files);
    return assertHost(machine, expected);
  });
}

it("a phone is named by getprop", (t) => {
  const properties = {
    "ro.product.manufacturer": "Google",
    "ro.product.model": "Pixel 8",
    "ro.soc.model": "Tensor G3",
    "ro.board.platform": "zuma",
    "ro.build.version.release": "14",
    "ro.vendor.build.id": "UD1A.230803.041",
    "ro.vendor.build.version.incremental": "10808477",
    "ro.vendor.build.date.utc": "1694563199",
    "ro.build.date.utc": "1709596800",
    "ro.product.marketname": "Pixel 8 5G",
    "persist.sys.device_name": "SECRET",
    "ro.serialno": "SECRET",
  };
  const lines = Object.entries(properties).map(([key, value]) => `[${key}]: [${value}]\n`);
  const machine = rig(t);
  machine.put("root/system/bin/getprop", `#!/bin/sh\ncat <<END\n${lines.join("")}END\n`, 0o755);
  const launcher = process.getuid() < 10000 ? "adb" : "app";
  return assertHost(machine, {
    kind: "phone",
    maker: "Google",
    model: "Pixel 8",
    soc: "Tensor G3",
    os_version: "14",
    os_build: "UD1A.230803.041/10808477",
    os_build_date: "2023-09-12",
    marketing_name: "Pixel 8 5G",
    launched_by: launcher,
  });
});

it("the architecture is the build's, whatever the kernel says", { skip: process.arch !== "x64" }, async (t) => {
  const machine = rig(t);
  assert.equal((await machine.start("setarch", ["i686", "uname", "-m"])).out, "i686\n");
  const outcome = await machine.start("setarch", ["i686", probe, "info", "--api=cuda", "--json"], { env: machine.env });
  assert.equal((await machine.parse(outcome)).host.arch, "x86_64");
});

it("--sustain gives the curve, the temperature and the ratio of a device that throttles", async (t) => {
  const machine = rig(t);
  machine.furnish(zone(0, "gpu", 71000));
  machine.drive({ launch_ms: 10, hot_with: machine.path("hot") });
  const { seen, ended } = machine.launch(["--api=opencl", "--only=fp32", "--sustain=3", "--json"]);
  await until(() => seen.err.match(/ s of fp32/g)?.length >= 3, "two points are measured");
  machine.put("hot", "");
  const [device] = (await machine.parse(await ended)).devices;
  const { workload, unit, ratio, curve } = device.sustained;
  assert.deepEqual([workload, unit, curve[0].temperature_c], ["fp32", "GFLOP/s", 71]);
  assert.ok(curve.length >= 3 && curve.at(-1).seconds >= 3);
  assert.ok(ratio > 0 && ratio < 0.8, `${ratio}`);
  const last = curve.slice(Math.floor(curve.length * 0.8)).map((point) => point.value);
  const peak = Math.max(...curve.map((point) => point.value));
  assert.ok(ratio * peak > Math.min(...last) * 0.98 && ratio * peak < Math.max(...last) * 1.02);
});

it("a device that stops computing under a sustained load is wrong, and has no curve", async (t) => {
  const machine = rig(t);
  machine.drive({ launch_ms: 5, idle_with: machine.path("reset") });
  const { seen, ended } = machine.launch(["--api=opencl", "--only=fp32", "--sustain=30", "--json"]);
  await until(() => / s of fp32/.test(seen.err), "the load starts");
  machine.put("reset", "");
  const [device] = (await machine.parse(await ended)).devices;
  assert.deepEqual([statuses(device), device.sustained ?? null], [{ fp32: "wrong" }, null]);
  assert.match(device.results[0].detail, /of sustained load/);
});

it("--sustain adds fp32 to latencies or checks alone, and says so where no rate passed", async (t) => {
  const machine = rig(t);
  const device = await machine.survey({}, "launch", "--sustain=0.1");
  assert.deepEqual([statuses(device), device.sustained.workload], [{ fp32: "ok", launch: "ok" }, "fp32"]);
  assert.deepEqual(statuses(await machine.survey({}, "half_storage", "--sustain=0.1")), { fp32: "ok", half_storage: "ok" });
  machine.drive({ work: "none" });
  assert.match((await machine.run(["--api=opencl", "--only=copy", "--sustain=0.1"])).err, /--sustain gave no curve/);
});

it("Ctrl-C keeps the curve so far", async (t) => {
  const machine = rig(t);
  machine.drive({ launch_ms: 5 });
  const { pid, seen, ended } = machine.launch(["--api=opencl", "--only=fp32", "--sustain=8", "-o", "kept.json"]);
  await until(() => seen.err.match(/ s of fp32/g)?.length >= 4, "three points are measured");
  process.kill(-pid, "SIGINT");
  assert.match((await ended).out, /Sustained fp32: \d+% of its peak after \d+ s\n +[▁-█]{3,9} /);
  assert.ok(!machine.reached().some(isRunning));
});
