// Device identity: one entry per real device, and drivers in the order of their versions.
#include "schema/identity/identity.hpp"

#include <doctest/doctest.h>

#include <random>

#include "schema/identity/driver.hpp"
#include "schema/version.hpp"

using namespace gpucensus;

namespace {

Device gpu(const std::string& name, const Properties& properties = {}, const std::string& vendor = "") {
  return {.name = name, .vendor = vendor, .properties = properties};
}

std::string chip(const std::string& name, const Properties& properties = {}, const std::string& vendor = "") {
  return chip_of(gpu(name, properties, vendor)).name;
}

Host phone(const std::string& maker, const std::string& model) {
  return {.kind = HostKind::phone, .maker = maker, .model = model};
}

}  // namespace

TEST_CASE("every driver's spelling of a chip gives one name") {
  CHECK(chip("QUALCOMM Adreno(TM)", {{"CL_DEVICE_VERSION", "OpenCL 2.0 Adreno(TM) 650"}}) == "Adreno 650");
  for (const char* name : {"FD650", "Adreno (TM) 650", "QUALCOMM Adreno(TM) 650",
                           "zink Vulkan 1.3(Turnip Adreno (TM) 650 (MESA_TURNIP))"}) {
    CHECK(chip(name) == "Adreno 650");
  }
  for (const char* name :
       {"Mali-LODX r0p0", "Mali-G610 r0p0", "Mali-G610 MC4 r0p0", " Mali-G610 (Panfrost) "}) {
    CHECK(chip(name) == "Mali-G610");
  }
  CHECK(chip("GP10B", {}, "NVIDIA") == chip("NVIDIA Tegra X2"));
  CHECK(chip("GeForce 940M") == chip("NVIDIA GeForce 940M"));
  CHECK(chip("gfx1031", {{"CL_DEVICE_BOARD_NAME_AMD", "AMD Radeon RX 6700 XT"}}) == "AMD Radeon RX 6700 XT");
  CHECK(chip("AMD Radeon RX 6700 XT (radeonsi, navi22, LLVM 15.0.7, DRM 3.49, 6.1.0)") ==
        "AMD Radeon RX 6700 XT");
  CHECK(chip("gfx90c:xnack-", {{"CL_DEVICE_BOARD_NAME_AMD", "AMD Radeon(TM) Graphics"}}) ==
        "AMD Radeon Graphics (gfx90c)");
  CHECK(chip("AMD Radeon Graphics (radeonsi, renoir, LLVM 17.0.6, DRM 3.57)") ==
        "AMD Radeon Graphics (gfx90c)");
  CHECK(chip("Mesa Intel(R) UHD Graphics 620 (KBL GT2)") == chip("Intel(R) UHD Graphics 620 [0x5917]"));
  CHECK(chip("Intel(R) Graphics [0x46a6]") != chip("Intel(R) Graphics [0x9a49]"));
}

TEST_CASE("a CPU keeps its name across PoCL releases, and is an entry of its own") {
  Device cpu{.name = "pthread-skylake-avx512-Intel(R) Xeon(R) Processor", .type = DeviceType::cpu};
  CHECK(chip_of(cpu).name == "Intel Xeon Processor");
  cpu.name = "cpu-haswell-12th Gen Intel(R) Core(TM) i7-1260P";
  CHECK(chip_of(cpu).name == "12th Gen Intel Core i7-1260P");
  cpu.name = "pthread-cortex-a76";
  const Host board{.kind = HostKind::board, .model = "Raspberry Pi 5 Model B Rev 1.0"};
  CHECK(identify(board, cpu).id == "raspberry-pi-5-model-b--cortex-a76-cpu-opencl");
  CHECK(identify(board, cpu).group != identify_model(board, Api::opencl)->group);
}

TEST_CASE("Adreno generations that share a name stay apart") {
  const auto id = [](const char* driver, std::uint32_t units) {
    return identify({}, {.name = "QUALCOMM Adreno(TM)", .driver = driver, .compute_units = units}).id;
  };
  CHECK(id("OpenCL 1.1", 1) != id("OpenCL 1.1 QUALCOMM 20.00.01", 4));
  CHECK(id("OpenCL 2.0 QUALCOMM build", 4) != id("OpenCL 1.1 QUALCOMM 20.00.01", 4));
  CHECK(id("OpenCL 1.2 QUALCOMM build", 4) == id("OpenCL 1.1 QUALCOMM 20.00.01", 4));
  CHECK(identify(phone("LG", "Nexus 5"), gpu("QUALCOMM Adreno(TM)")).unplaced);
}

TEST_CASE("a phone or board is its model, and a desktop GPU stands alone") {
  const Device mali = gpu("Mali-G78 r1p1");
  CHECK(identify(phone("samsung", "SM-G991B"), mali).id == "samsung-sm-g991b--mali-g78-opencl");
  CHECK(identify({.maker = "Samsung", .model = "Samsung SM-G991B"}, mali).id ==
        "samsung-sm-g991b--mali-g78-opencl");
  CHECK(identify(phone("samsung", "SM-G991B"), mali).group ==
        identify_model(phone("Samsung", "SM-G991B"), Api::opencl)->id);
  CHECK(identify(phone("a", "S21+"), mali).id != identify(phone("a", "S21"), mali).id);
  CHECK(identify(phone("a", "红米"), mali).id != identify(phone("a", "小米"), mali).id);
  CHECK(identify({.maker = "Dell", .model = "XPS"}, gpu("GeForce 940M")).id == "nvidia-geforce-940m-opencl");
  CHECK(!identify_model({.kind = HostKind::computer, .model = "XPS"}, Api::opencl));

  const Device orin{.api = Api::cuda, .name = "Orin"};
  CHECK(identify({.kind = HostKind::board, .model = "Carrier", .module = "Jetson Orin NX 16GB"}, orin).id !=
        identify({.kind = HostKind::board, .model = "Carrier", .module = "Jetson Orin Nano 8GB"}, orin).id);
}

TEST_CASE("any names give an id that is safe in a URL") {
  constexpr std::string_view kPieces[] = {"FD",
                                          "Mali-",
                                          "Adreno",
                                          "zink",
                                          "gfx",
                                          " (",
                                          ")",
                                          "[",
                                          "-",
                                          "pthread",
                                          "NVIDIA",
                                          "é",
                                          "<",
                                          "6",
                                          " ",
                                          "(TM)",
                                          "AMD Radeon Graphics",
                                          " Rev "};
  std::mt19937 random(2);
  const auto name = [&] {
    std::string text;
    for (auto count = random() % 5; count > 0; --count) text += kPieces[random() % std::size(kPieces)];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const Device device{.name = name(), .type = static_cast<DeviceType>(random() % 3)};
    const std::string id = identify(phone(name(), name()), device).id;
    REQUIRE(id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos);
  }
}

TEST_CASE("a driver's family and version come from where that driver keeps them") {
  Device mali = gpu("Mali-G610 r0p0", {{"CL_DEVICE_VERSION", "OpenCL 3.0 v1.r32p1-01eac0.efd03ad2"}});
  mali.driver = "3.0";
  CHECK(driver_of(mali).family == "libmali");
  CHECK(driver_of(mali).release.text == "r32p1-01eac0");
  mali.properties["CL_PLATFORM_NAME"] = "rusticl";
  CHECK(driver_of(mali).family == "Rusticl");
  const Device adreno{.name = "QUALCOMM Adreno(TM)",
                      .driver = "OpenCL 2.0 QUALCOMM build: commit #c0 Compiler E031.29.00.01"};
  CHECK(driver_of(adreno).release.text == "E031.29.00.01");
}

TEST_CASE("a driver is not named after the chip's maker when it is another's") {
  CHECK(driver_of(gpu("Mali-G610 (Panfrost)")).family == "Rusticl");
  CHECK(driver_of(gpu("FD650")).family == "Rusticl");
  Device ryzen = gpu("AMD Ryzen 7 5800HS", {{"CL_PLATFORM_NAME", "Intel(R) OpenCL"}});
  ryzen.type = DeviceType::cpu;
  CHECK(driver_of(ryzen).family == "Intel OpenCL");
}

TEST_CASE("versions are ordered by number, not as text") {
  const std::vector<std::vector<std::string_view>> rising = {
      {"0.9", "0.12-pre", "0.12", "0.12.1", "1.3", "99999999999999999999999"},
      {"95.2", "580.9.4", "580.82.07", "580.178.04"},
      {"r9p0", "r26p0", "r32p1", "r32p10"},
      {"25.1.0-devel", "25.1.0-rc2", "25.1.0", "25.1.0-1ubuntu1"}};
  for (const auto& versions : rising) {
    for (std::size_t i = 0; i < versions.size(); ++i) {
      for (std::size_t j = 0; j < versions.size(); ++j)
        CHECK((compare_versions(versions[i], versions[j]) == (i <=> j)));
    }
  }
}
