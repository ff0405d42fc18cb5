// The importers, on the made-up files in samples/. In those, everything identifying holds "5ec2".
#include "schema/import/import.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "schema/report_json.hpp"
#include "schema/summary.hpp"
#include "schema/text.hpp"

using namespace gpucensus;

namespace {

using Names = std::vector<std::string>;

constexpr std::array kSamples{"clinfo.txt",      "clinfo-raw.txt", "clinfo.json", "clinfo-amd.txt",
                              "devicequery.txt", "clpeak.log",     "clpeak.xml",  "clpeak.json"};

std::string sample(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(GPUCENSUS_SOURCE_DIR "/tests/schema/samples/" + name).rdbuf();
  return text.str();
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string up_to(const std::string& text, std::string_view marker) {
  return text.substr(0, text.rfind(marker));
}

bool refuses(const std::string& text, std::string_view cause) {
  try {
    import_report(text);
  } catch (const InvalidImport& error) {
    if (!contains(error.what(), cause)) MESSAGE(std::string(error.what()));
    return contains(error.what(), cause);
  }
  return false;
}

}  // namespace

TEST_CASE("clinfo's text gives typed properties under the probe's names") {
  const Report report = import_report(sample("clinfo.txt"));
  CHECK(report.source.tool == "clinfo");
  CHECK(report.runtimes ==
        std::vector<Runtime>{{Api::opencl, RuntimeStatus::ok}, {Api::cuda, RuntimeStatus::not_probed}});
  REQUIRE(report.devices.size() == 1);
  const Device& device = report.devices[0];
  CHECK(device.name == "Sample GPU  7");
  CHECK(device.version == "3.0");
  CHECK(device.driver == "40.1");
  CHECK(device.memory_bytes == 8'000'000'000U);
  CHECK(device.extensions == Names{"cl_khr_icd", "cl_khr_fp16"});
  CHECK(device.results.empty());

  const Properties& properties = device.properties;
  CHECK(text_property(properties, "CL_PLATFORM_VENDOR") == "Sample Inc.");
  CHECK(number_property(properties, "CL_DEVICE_VENDOR_ID") == 0x13b5);
  CHECK(number_property(properties, "CL_DEVICE_IMAGE2D_MAX_HEIGHT") == 4096);
  CHECK(properties.at("CL_DEVICE_IMAGE_SUPPORT") == Property(true));
  CHECK(properties.at("CL_DEVICE_MAX_NUM_SUB_GROUPS") == Property());
  CHECK(properties.at("CL_DEVICE_SINGLE_FP_CONFIG") == Property(Names{"CL_FP_INF_NAN", "CL_FP_FMA"}));
  CHECK(properties.at("CL_DEVICE_OPENCL_C_ALL_VERSIONS") ==
        Property(Names{"OpenCL C:1.2.0", "OpenCL C:3.0.0"}));

  CHECK(number_property(properties, "CL_DEVICE_MAX_CLOCK_FREQUENCY") == 1);
  CHECK(!device.clock_mhz);
}

TEST_CASE("the three forms of one clinfo run, and the two of one clpeak run, are one report") {
  const std::string text = write_json(import_report(sample("clinfo.txt")));
  CHECK(write_json(import_report(sample("clinfo-raw.txt"))) == text);
  CHECK(write_json(import_report(sample("clinfo.json"))) == text);
  CHECK(write_json(import_report(sample("clpeak.json"))) == write_json(import_report(sample("clpeak.xml"))));
}

TEST_CASE("AMD's clinfo names each device near its end") {
  const Report report = import_report(sample("clinfo-amd.txt"));
  REQUIRE(report.devices.size() == 2);
  const Device& gpu = report.devices[0];
  CHECK(gpu.name == "gfx90a:xnack-");
  CHECK(gpu.clock_mhz == 1500);
  CHECK(number_property(gpu.properties, "CL_DEVICE_VENDOR_ID") == 0x1002);
  CHECK(text_property(gpu.properties, "CL_DEVICE_BOARD_NAME_AMD") == "Sample Board");
  CHECK(text_property(gpu.properties, "CL_DEVICE_LOCAL_MEM_TYPE") == "CL_LOCAL");
  CHECK(gpu.properties.at("CL_DEVICE_MAX_WORK_ITEM_SIZES") ==
        Property(std::vector<std::uint64_t>{1024, 512, 64}));
  CHECK(gpu.properties.at("CL_DEVICE_QUEUE_PROPERTIES") == Property(Names{"CL_QUEUE_PROFILING_ENABLE"}));
  CHECK(report.devices[1].name == "Sample CPU");
  CHECK(report.devices[1].type == DeviceType::cpu);
}

TEST_CASE("deviceQuery is read in the labels and units of old and new releases") {
  const Report report = import_report(sample("devicequery.txt"));
  REQUIRE(report.devices.size() == 2);
  const auto attribute = [&](int device, const std::string& name) {
    return number_property(report.devices[device].properties, "CU_DEVICE_ATTRIBUTE_" + name);
  };
  CHECK(report.devices[0].version == "8.7");
  CHECK(report.devices[0].driver == "12.4");
  CHECK(report.devices[0].compute_units == 8);
  CHECK(report.devices[0].clock_mhz == 918);
  CHECK(report.devices[0].memory_bytes == 8'000'000'000U);
  CHECK(attribute(0, "MEMORY_CLOCK_RATE") == 1'600'000);
  CHECK(attribute(0, "L2_CACHE_SIZE") == 2097152);
  CHECK(attribute(0, "MAXIMUM_TEXTURE2D_HEIGHT") == 32768);
  CHECK(attribute(0, "MAXIMUM_TEXTURE2D_LAYERED_LAYERS") == 2048);
  CHECK(attribute(0, "MAX_BLOCK_DIM_Y") == 512);
  CHECK(attribute(0, "ASYNC_ENGINE_COUNT") == 2);
  CHECK(attribute(0, "ECC_ENABLED") == 0);

  CHECK(report.devices[1].version == "1.3");
  CHECK(report.devices[1].driver == "3.2");
  CHECK(report.devices[1].compute_units == 30);
  CHECK(report.devices[1].clock_mhz == 1300);
  CHECK(report.devices[1].memory_bytes == 1'000'000'000U);
  CHECK(attribute(1, "MAX_BLOCK_DIM_Y") == 256);
}

TEST_CASE("clpeak's figures are properties and never results") {
  const Report report = import_report(sample("clpeak.log"));
  CHECK(report.host.arch == "aarch64");
  REQUIRE(report.devices.size() == 2);
  const Device& gpu = report.devices[0];
  CHECK(gpu.driver == "40.1 (beta)");
  CHECK(gpu.clock_mhz == 800);
  CHECK(gpu.results.empty());
  CHECK(!gpu.extensions);
  CHECK(gpu.properties.at("clpeak.fp32_gflops") == Property(200.25));
  CHECK(gpu.properties.at("clpeak.dispatch_us") == Property(30.5));
  CHECK(!gpu.properties.contains("clpeak.int32_gops"));
  CHECK(report.devices[1].type == DeviceType::cpu);
  CHECK(!report.devices[1].compute_units);
}

TEST_CASE("only the OpenCL and CUDA back ends of clpeak 2 are kept") {
  const Report report = import_report(sample("clpeak.xml"));
  CHECK(report.source == Source{"clpeak", "2.0.1"});
  CHECK(report.host.kind == HostKind::phone);
  REQUIRE(report.devices.size() == 2);
  CHECK(text_property(report.devices[0].properties, "CL_PLATFORM_NAME") == "Sample & Co");
  CHECK(report.devices[1].api == Api::cuda);
  CHECK(report.devices[1].version == "12.0");

  const Report log = import_report(
      "Backend: Vulkan\n Device 0: A\n  Driver version : 1\n  Integer compute (GOPS)\n   int : 1.00\n"
      "Backend: CUDA\n Device 0: B\n  Driver version : 13.0\n  Arch : sm_90\n  Integer compute (GOPS)\n   "
      "int : 2.00\n");
  REQUIRE(log.devices.size() == 1);
  CHECK(log.devices[0].version == "9.0");
  CHECK(log.devices[0].properties.at("clpeak.int32_gops") == Property(2.0));
}

TEST_CASE("the XML of clpeak 1 is read") {
  const Report report = import_report(R"(<clpeak os="Win64"><platform name="P">
    <device name="D" driver_version="7" compute_units="6" clock_frequency="900">
    <single_precision_compute unit="gflops"><float>1.5</float><float2>2.5</float2></single_precision_compute>
    </device></platform></clpeak>)");
  REQUIRE(report.devices.size() == 1);
  CHECK(report.devices[0].compute_units == 6);
  CHECK(report.devices[0].properties.at("clpeak.fp32_gflops") == Property(2.5));
}

TEST_CASE("a run that found no runtime is a report without devices") {
  for (const char* text : {"Number of platforms      0\n", "#PLATFORMS   0\n", R"({ "platforms" : [ ] })"}) {
    const Report report = import_report(text);
    CHECK(report.devices.empty());
    CHECK(report.runtimes[0].status == RuntimeStatus::absent);
  }
  const Report report =
      import_report("CUDA Device Query (Runtime API)\ncudaGetDeviceCount returned 35\nResult = FAIL\n");
  CHECK(report.runtimes[1] ==
        Runtime{Api::cuda, RuntimeStatus::absent, "deviceQuery failed with CUDA error 35"});
}

TEST_CASE("a file as people save it is the same report, with nothing identifying in it") {
  for (const std::string name : kSamples) {
    CAPTURE(name);
    const std::string text = sample(name);
    const std::string clean = write_json(import_report(text));
    CHECK(!contains(clean, "5ec2"));
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", " \n\n"),
          std::string(trim(text)), replaced(text, "  ", "\xC2\xA0 "),
          replaced(text, "Sample", "\x1B[1;32mSample\x1B[0m"),
          "5ec2e7@board:~$ tool\narm_release_ver: g13p0\n" + text + "5ec2e7@board:~$ ",
          "```\n" + text + "```\n"}) {
      CHECK(write_json(import_report(saved)) == clean);
    }
  }
}

TEST_CASE("a driver's banner above its count of devices changes nothing") {
  const std::string text = sample("clinfo.txt");
  CHECK(import_report(replaced(text, "Number of devices", "arm_release_ver: g13p0\nNumber of devices")) ==
        import_report(text));
}

TEST_CASE("in clpeak's output a processor's name makes a CPU") {
  for (const char* name :
       {"Intel(R) Celeron(R) N4020", "Intel(R) Pentium(R) Gold 7505", "Genuine @ 1.10GHz"}) {
    CHECK(import_report(replaced(sample("clpeak.log"), "Sample GPU", name)).devices[0].type ==
          DeviceType::cpu);
  }
}

TEST_CASE("the id follows what is kept, the maker and model included") {
  const std::string text = sample("clinfo.txt");
  const Report named = import_report(text, {"Maker", " Model 1 "});
  CHECK(named.host.model == "Model 1");
  CHECK(named.id != import_report(text).id);
  CHECK(import_report(replaced(text, "5ec2", "0000")).id == import_report(text).id);
  CHECK(import_report(replaced(text, "40.1", "40.2")).id != import_report(text).id);
}

TEST_CASE("a cut-off file is refused as such") {
  CHECK(refuses(up_to(sample("clinfo.txt"), "  Device Extensions  "), "cut off"));
  CHECK(refuses(up_to(sample("clinfo.txt"), " cl_khr_fp16\n"), "cut off"));
  CHECK(refuses(up_to(sample("clinfo.txt"), "  Platform Name                                   Sample"),
                "cut off"));
  CHECK(refuses(up_to(sample("clinfo-raw.txt"), "16\n"), "cut off"));
  CHECK(refuses(up_to(sample("clinfo-amd.txt"), "  Device Type"), "announces 2 devices and describes 1"));
  CHECK(refuses(up_to(sample("clinfo.json"), "online"), "cut off"));
  CHECK(refuses(up_to(sample("devicequery.txt"), "Device 1"), "announces 2 devices and describes 1"));
  CHECK(refuses(up_to(sample("devicequery.txt"), "  Clock rate"), "cut off"));
  CHECK(refuses(up_to(sample("clpeak.log"), "    Clock"), "cut off"));
  CHECK(refuses(up_to(sample("clpeak.log"), "0.25"), "cut off"));
  CHECK(refuses(up_to(sample("clpeak.xml"), "</clpeak"), "cut off"));
}

TEST_CASE("a file cut at any byte is refused, or loses no device's limits") {
  for (const std::string name : {"clinfo.txt", "clinfo-raw.txt", "devicequery.txt"}) {
    const std::string text = sample(name);
    const Report whole = import_report(text);
    for (std::size_t size = 0; size < text.size(); ++size) {
      try {
        const Report cut = import_report(text.substr(0, size));
        CAPTURE(text.substr(0, size));
        REQUIRE(cut.devices.size() == whole.devices.size());
        CHECK(cut.devices.back().memory_bytes == whole.devices.back().memory_bytes);
      } catch (const InvalidImport&) {
        continue;
      }
    }
  }
}

TEST_CASE("what cannot be imported gets a message that names the cause") {
  const std::string text = sample("clinfo.txt");
  CHECK(refuses(" \n", "empty"));
  CHECK(refuses("Dear diary", "unknown format"));
  CHECK(refuses(R"({"devices": []})", "unknown format"));
  CHECK(refuses(std::string("\xFF\xFEN\0u\0", 6), "UTF-16"));
  CHECK(refuses("Platform #0: P\n `-- Device #0: D\n", "--list"));
  CHECK(refuses(R"({"platforms": [{}], "devices": [{"online": []}]})", "without -d"));
  CHECK(refuses(text + text, "more than one run"));
  CHECK(refuses(replaced(text, "cl_khr_icd cl_khr_fp16", "cl_khr_icd\ncl_khr_fp16"), "wrapped"));
  CHECK(refuses("Number of platforms 1\nPlatform Name P\n", "run together"));
  CHECK(refuses(replaced(sample("clinfo.json"), "5045", "0x13b5"), "clinfo --raw"));
  CHECK(refuses(write_json(import_report(text)), "report already"));
}

TEST_CASE("input past a limit is refused") {
  CHECK(refuses(std::string(kMaxImportBytes + 1, 'x'), "larger than"));
  CHECK(refuses("{\"a\":" + std::string(100'000, '['), "nested"));
  CHECK(refuses(replaced(sample("clinfo.txt"), "Sample GPU", std::string(1000, 'x')), "devices[0].name"));
  CHECK(refuses(replaced(sample("clinfo.txt"), "Nobody", std::string(20'000, 'x')),
                "CL_PLATFORM_VENDOR is longer"));
  CHECK(refuses(sample("clinfo.txt") + std::string(100'000, '\n'), "lines"));
  std::string many;
  for (int i = 0; i < 100; ++i) many += sample("clpeak.log");
  CHECK(refuses(many, "more than 64"));
}
