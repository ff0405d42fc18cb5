// Drivers are found wherever they hide, and `doctor` says what fixes those that do not load.
import assert from "node:assert/strict";
import { chmodSync, copyFileSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { probe } from "../commands/sandbox.js";
import { IN_WRITE, query, rig, runtime, statuses } from "./rig.js";

const VENDORS = "/etc/OpenCL/vendors";

// This machine's own GPU may be found as well.
const fakesIn = (report) =>
  report.devices.filter((one) => one.properties.CL_PLATFORM_NAME === "Portable Computing Language");
const found = async (machine) => fakesIn(await machine.report("info", "--api=opencl"));
const doctor = async (machine, api = "opencl") => (await machine.run(["doctor", `--api=${api}`])).out;

async function assertRuns(machine, expected) {
  const devices = fakesIn(await machine.report("run", "--api=opencl", "--only=launch"));
  assert.equal(devices.length, 1);
  for (const [key, value] of Object.entries(expected)) assert.equal(devices[0][key] ?? null, value, key);
  assert.deepEqual(statuses(devices[0]), { launch: "ok" });
}

// The library with one run of bytes changed.
function patch(machine, name, change) {
  const bytes = readFileSync(machine.path(name));
  change(bytes);
  machine.put(name, bytes);
}

describe("on Linux", { concurrency: 2 }, () => {
  it("a registered driver is reached through the ICD loader, however its file was saved", async (t) => {
    const machine = rig(t);
    machine.furnish({ [`${VENDORS}/pocl.icd`]: "\uFEFFlibpocl.so.2\r\n" });
    await assertRuns(machine, { library: "libpocl.so.2", registered: true });
    assert.match((await found(machine))[0].properties.CL_ICDL_NAME, /Loader/);
    assert.match(await doctor(machine), /loads +libpocl\.so\.2 \(.*pocl\.icd\)\n.*ran a checked kernel/);
  });

  it("NVIDIA's unregistered library is found with no setting, run and marked", async (t) => {
    const machine = rig(t);
    machine.install("lib/libnvidia-opencl.so.1", { icd: 1 });
    await assertRuns(machine, { library: "libnvidia-opencl.so.1", registered: false });
    assert.match((await machine.run(["info", "--api=opencl"])).out, /Unregistered: /);
  });

  it("a library off the library path is found, and doctor's command registers it", async (t) => {
    const machine = rig(t);
    machine.install("root/opt/rocm/lib/libamdocl64.so", { icd: 1 });
    await assertRuns(machine, { library: "libamdocl64.so", registered: false });
    // Its command as this machine would run it: without sudo, and under the test's root.
    const [command] = /sudo mkdir.*amdocl64\.icd/.exec(await doctor(machine));
    await machine.start("sh", ["-c", command.replaceAll("sudo ", "").replaceAll(VENDORS, `root${VENDORS}`)]);
    await assertRuns(machine, { library: "libamdocl64.so", registered: true });
  });

  for (const library of ["libmali.so", "libOpenCL.so.1"]) {
    it(`a vendor's ${library} that is no ICD is called directly`, async (t) => {
      const machine = rig(t);
      machine.install(`lib/${library}`);
      await assertRuns(machine, { library, registered: false });
    });
  }

  it("an override takes the place of the search, and a wrong one is explained", async (t) => {
    const machine = rig(t);
    machine.furnish({ [`${VENDORS}/pocl.icd`]: "libpocl.so.2" });
    machine.drive({ [query.name]: "Chosen" });
    await assertRuns(machine, { name: "Chosen", library: "libfake.so", registered: null });
    machine.env.GPUCENSUS_OPENCL_LIBRARY = machine.path("libgone.so");
    const { status, detail } = runtime(await machine.report("info", "--api=opencl"), "opencl");
    assert.deepEqual([status, detail], ["unusable", "libgone.so: not installed"]);
    assert.match(await doctor(machine), /unset GPUCENSUS_OPENCL_LIBRARY/);
  });

  it("OCL_ICD_VENDORS chooses one driver", async (t) => {
    const machine = rig(t);
    machine.install("lib/libmali.so", { [query.name]: "Other" });
    machine.furnish({ [`${VENDORS}/bad.icd`]: "libgone.so", [`${VENDORS}/pocl.icd`]: "libpocl.so.2" });
    machine.env.OCL_ICD_VENDORS = "pocl.icd";
    const report = await machine.report("info", "--api=opencl");
    assert.deepEqual(
      [report.devices.map((one) => one.library), runtime(report, "opencl").detail ?? ""],
      [["libpocl.so.2"], ""],
    );
  });

  it("a driver registered twice counts once, and two cards that are alike count twice", async (t) => {
    const machine = rig(t);
    machine.furnish({ [`${VENDORS}/a.icd`]: "libpocl.so.2", [`${VENDORS}/b.icd`]: "libpocl.so.2" });
    assert.equal((await found(machine)).length, 1);
    assert.match(await doctor(machine), /registered twice.*\n +sudo mv \S+b\.icd /);
    machine.env.POCL_DEVICES = "basic basic";
    const [one, other, ...more] = await found(machine);
    assert.deepEqual([other.name, more], [one.name, []]);
  });

  const damage = {
    "the wrong ELF class": [(bytes) => (bytes[4] = 1), /wrong ELF class/, /other word size.*\n +file -L /],
    "a missing dependency": [
      (bytes) => bytes.write("libgone.6", bytes.indexOf("libc.so.6")),
      /libgone\.6: cannot open/,
      /needs libgone\.6.*\n +apt-file search libgone\.6/,
    ],
  };
  for (const [name, [change, detail, advice]] of Object.entries(damage)) {
    it(`a driver with ${name} is unusable, with the reason and the fix`, async (t) => {
      const machine = rig(t);
      machine.env.OCL_ICD_VENDORS = machine.put("one.icd", machine.install("lib/libbroken.so"));
      patch(machine, "lib/libbroken.so", change);
      const opencl = runtime(await machine.report("info", "--api=opencl"), "opencl");
      assert.equal(opencl.status, "unusable");
      assert.match(opencl.detail, detail);
      assert.match(await doctor(machine), advice);
    });
  }

  it("a device node that the user may not open makes an empty driver unusable", async (t) => {
    const machine = rig(t);
    machine.drive({ list: -1001 });
    chmodSync(machine.put("root/dev/mali0", ""), 0);
    chmodSync(machine.folder, 0o755);
    copyFileSync(probe, machine.path("gpucensus"));
    // Root may open anything.
    const user = process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
    const run = (...args) =>
      machine.start("env", [...user, "./gpucensus", ...args, "--api=opencl"], { env: machine.env });
    const { status, detail } = runtime(await machine.parse(await run("info", "--json")), "opencl");
    assert.equal(status, "unusable");
    assert.match(detail, /may not open \/dev\/mali0/);
    assert.match((await run("doctor")).out, /sudo setfacl .* \/dev\/mali0/);
  });

  const empty = {
    "whose clGetDeviceIDs fails": [{ devices: -6 }, {}, "unusable", /does not start/],
    "whose platform has no device": [{ devices: -1 }, {}, "absent", /No OpenCL driver offers a device/],
    "that is Rusticl without RUSTICL_ENABLE": [
      { devices: -1, platform: "rusticl" },
      {},
      "unusable",
      /export RUSTICL_ENABLE=llvmpipe/,
    ],
    "that is Rusticl, enabled for a GPU that is not there": [
      { devices: -1, platform: "rusticl" },
      { RUSTICL_ENABLE: "v3d" },
      "absent",
      /No OpenCL driver offers a device/,
    ],
    "that CUDA_VISIBLE_DEVICES has emptied": [
      { devices: -1, platform: "NVIDIA CUDA" },
      { CUDA_VISIBLE_DEVICES: "" },
      "unusable",
      /unset CUDA_VISIBLE_DEVICES/,
    ],
  };
  for (const [name, [faults, env, status, advice]] of Object.entries(empty)) {
    it(`a driver ${name} is ${status}`, async (t) => {
      const machine = rig(t);
      machine.drive(faults);
      Object.assign(machine.env, env);
      assert.equal(runtime(await machine.report("info", "--api=opencl"), "opencl").status, status);
      assert.match(await doctor(machine), advice);
    });
  }

  it("an ICD that gives an error for its platforms is unusable", async (t) => {
    const machine = rig(t);
    machine.env.OCL_ICD_VENDORS = machine.install("lib/libbad.so", { icd: 1, list: -6 });
    const { status, detail } = runtime(await machine.report("info", "--api=opencl"), "opencl");
    assert.deepEqual([status, detail], ["unusable", "libbad.so: clGetPlatformIDs gave CL_OUT_OF_HOST_MEMORY"]);
  });

  it("doctor lists what it sought, and names the package for a GPU without a driver", async (t) => {
    const machine = rig(t);
    machine.furnish({ "/sys/class/drm/renderD128/device/uevent": "DRIVER=v3d\nOF_NAME=v3d\n" });
    machine.install("lib/libnvidia-opencl.so.1", { list: -1001 });
    const text = await doctor(machine);
    assert.match(text, /not found[^]*libmali\.so[^]*libPVROCL\.so/);
    assert.match(text, /sudo apt install mesa-opencl-icd && export RUSTICL_ENABLE=v3d/);
  });

  it("doctor tells how to set aside a driver that crashes, or is gone", async (t) => {
    const machine = rig(t);
    machine.furnish({
      [`${VENDORS}/bad.icd`]: machine.install("lib/libbad.so", { icd: 1, list: "crash" }),
      [`${VENDORS}/it's gone.icd`]: "libgone.so",
    });
    const text = await doctor(machine);
    assert.match(text, /failed +\S+libbad\.so.*\n.*Segmentation fault/);
    assert.match(text, /sudo mv \S+bad\.icd \S+bad\.icd\.off/);
    assert.match(text, /libgone\.so, which is not installed.*\n +sudo mv '\S+it'\\''s gone\.icd' /);
  });

  it("doctor finds out a driver that loads and computes nothing, and one that needs a reboot", async (t) => {
    const machine = rig(t);
    machine.drive({ work: "none" });
    assert.match(await doctor(machine), /does not run a simple kernel/);
    machine.install("lib/libcuda.so.1", { list: 803 }, "cuda");
    assert.match(await doctor(machine, "cuda"), /DRIVER_MISMATCH[^]*sudo reboot/);
  });
});

describe("on Android", { concurrency: 2 }, () => {
  function phone(t, publicLibraries = "") {
    const machine = rig(t);
    machine.furnish({
      "/system/build.prop": "ro.product.model=Fake",
      "/vendor/etc/public.libraries.txt": publicLibraries,
    });
    machine.env.OPENCL_VENDOR_PATH = machine.path("none"); // the name libOpenCL.so leads to this machine's loader
    return machine;
  }

  const places = [
    "/vendor/lib64/libOpenCL.so",
    "/system/vendor/lib64/libPVROCL.so",
    "/vendor/lib64/egl/libGLES_mali.so",
    "/vendor/lib64/egl/mt6895/libGLES_mali.so",
    "/system/lib64/libmali.so",
  ];
  for (const place of places) {
    it(`${place} is found`, async (t) => {
      const machine = phone(t);
      machine.install(`root${place}`);
      await assertRuns(machine, { library: place.split("/").at(-1), app_loadable: false });
    });
  }

  it("a library that only the vendor's namespace reaches is loaded there", async (t) => {
    const machine = phone(t);
    machine.install("lib/libvndksupport.so", {}, "sphal");
    machine.install("sphal/libOpenCL.so");
    machine.env.FAKE_SPHAL = machine.path("sphal");
    await assertRuns(machine, { library: "libOpenCL.so" });
    assert.match(await doctor(machine), /loads +libOpenCL\.so \(sphal\)/);
  });

  for (const shim of ["libOpenCL-pixel.so", "libOpenCL-car.so"]) {
    it(`${shim} is entered through its two functions, and a public name wins`, async (t) => {
      const machine = phone(t, `${shim}\n`);
      machine.install(`root/vendor/lib64/${shim}`, {}, "pixel");
      machine.env.FAKE_BEHIND_SHIM = machine.install("root/vendor/lib64/libOpenCL.so");
      await assertRuns(machine, { library: shim, app_loadable: true });
      assert.ok((await doctor(machine)).includes(`<uses-native-library android:name="${shim}"`));
    });
  }

  const lists = [
    ["libOpenCL.so", true],
    ["libadsprpc.so\r\nlibOpenCL.so 64\r\n", true],
    ["libOpenCL.so 32", false],
    ["# libOpenCL.so", false],
  ];
  for (const [list, loadable] of lists) {
    it(`app_loadable is ${loadable} for a 64-bit app where the public list is ${JSON.stringify(list)}`, async (t) => {
      const machine = phone(t, list);
      machine.install("root/vendor/lib64/libOpenCL.so");
      const report = await machine.report("info", "--api=opencl");
      assert.equal(report.devices[0].app_loadable, loadable);
      const verdict = await machine.run([
        "check",
        "--require=type=cpu",
        "--require=app_loadable=true",
        machine.put("r.json", JSON.stringify(report)),
      ]);
      assert.equal(verdict.code, loadable ? 0 : 1);
    });
  }

  it("a library counts only once it yields a device, and each failure keeps its reason", async (t) => {
    const machine = phone(t);
    machine.install("root/vendor/lib64/libOpenCL.so", { list: -1001 });
    machine.put(
      "root/vendor/lib64/libOpenCL-car.so",
      "not a library, but long enough to be taken for one at first sight",
    );
    machine.install("root/vendor/lib64/libmali.so", { list: "crash" });
    machine.install("root/vendor/lib64/libPVROCL.so");
    await assertRuns(machine, { library: "libPVROCL.so" });
    assert.match(await doctor(machine), /offers no platform[^]*invalid ELF header[^]*Segmentation fault/);
  });

  it("after a crash in one place the others are tried, and later workers keep away from it", async (t) => {
    const machine = phone(t);
    machine.install("root/vendor/lib64/libGLES_mali.so", { list: "crash" });
    machine.install("root/vendor/lib64/egl/libGLES_mali.so", { launch: "crash", only: IN_WRITE });
    const { devices } = await machine.report("run", "--api=opencl", "--only=write,launch");
    assert.deepEqual(statuses(devices[0]), { write: "crashed", launch: "ok" });
    assert.equal(new Set(machine.reached("list")).size, 3, "one crash, and two workers that load");
    assert.match(await doctor(machine), /failed +\S+lib64\/libGLES_mali\.so\n.*\n +loads +\S+egl\/libGLES_mali\.so/);
  });

  it("a graphics driver that exports no OpenCL is absent, even if one place refuses to load it", async (t) => {
    const machine = phone(t);
    machine.install("lib/libvndksupport.so", {}, "sphal");
    machine.install("root/vendor/lib64/egl/libGLES_mali.so", {}, "sphal");
    const { status, detail } = runtime(await machine.report("info", "--api=opencl"), "opencl");
    assert.equal(status, "absent");
    assert.match(detail, /libGLES_mali\.so: it exports no OpenCL/);
  });

  it("a vendor's library that fails in the vendor's namespace is not said to be missing", async (t) => {
    const machine = phone(t);
    machine.install("lib/libvndksupport.so", {}, "sphal");
    machine.put("root/vendor/lib64/libPVROCL.so", "not a library, but long enough to be taken for one at first sight");
    const text = await doctor(machine);
    assert.match(text, /unusable +libPVROCL\.so \(sphal\)\n +it does not load in the vendor's namespace/);
    assert.match(text, /not found[^]*libmali\.so \(sphal\)/);
    assert.doesNotMatch(text, /LD_LIBRARY_PATH/);
  });

  it("doctor names a missing dependency, and advises the library path only while that can help", async (t) => {
    const machine = phone(t);
    machine.install("root/vendor/lib64/libPVROCL.so");
    patch(machine, "root/vendor/lib64/libPVROCL.so", (bytes) => bytes.write("libgone.6", bytes.indexOf("libc.so.6")));
    assert.doesNotMatch(await doctor(machine), /LD_LIBRARY_PATH/);
    machine.furnish({ "/vendor/lib64/egl/libgone.6": "" });
    assert.match(await doctor(machine), /needs libgone\.6.*\n +LD_LIBRARY_PATH=\/vendor\/lib64\/egl:/);
    machine.env.LD_LIBRARY_PATH = "/vendor/lib64/egl";
    const text = await doctor(machine);
    assert.match(text, /needs libgone\.6, which Android does not offer/);
    assert.doesNotMatch(text, /LD_LIBRARY_PATH/);
  });

  it("a phone without OpenCL gives a valid report that says so", async (t) => {
    const machine = phone(t);
    machine.install("root/vendor/lib/libOpenCL.so"); // for the other ABI
    const report = await machine.report("run", "--api=opencl");
    assert.deepEqual([report.host.model, runtime(report, "opencl").status, report.devices], ["Fake", "absent", []]);
  });

  it("in Termux the vendor's library comes before Termux's own", async (t) => {
    const machine = phone(t, "libOpenCL.so");
    machine.env.PREFIX = machine.path("com.termux");
    machine.env.LD_LIBRARY_PATH = machine.path("com.termux/lib");
    machine.install("com.termux/lib/libOpenCL.so", { [query.name]: "Termux's" });
    machine.install("root/vendor/lib64/libOpenCL.so", { [query.name]: "Vendor's" });
    await assertRuns(machine, { name: "Vendor's", app_loadable: true });
    assert.equal((await machine.report("info", "--api=opencl")).host.launched_by, "termux");
  });
});
