// The rule language: verdicts, reasons, errors and profiles.
#include "schema/verdict/verdict.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "schema/properties.hpp"
#include "schema/report_json.hpp"

using namespace gpucensus;

namespace {

using Names = std::vector<std::string>;

Report phone() {
  Device gpu{.name = "Mali-G610",
             .driver = "v1.r40.10p0",
             .version = "1.2",
             .memory_bytes = 4'000'000'000,
             .app_loadable = true};
  gpu.extensions = {"cl_khr_fp16"};
  gpu.properties = {{"CL_DEVICE_LOCAL_MEM_SIZE", std::int64_t{32768}},
                    {"CL_DEVICE_IMAGE_SUPPORT", true},
                    {"CL_DEVICE_MAX_SAMPLERS", Property()},
                    {"CL_DEVICE_OPENCL_C_VERSION", std::string("OpenCL C 1.2 ")},
                    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", std::vector<std::uint64_t>{512, 512, 64}},
                    {"CL_DEVICE_OPENCL_C_FEATURES", Names{"__opencl_c_int64:3.0.0"}},
                    {"CL_DEVICE_SINGLE_FP_CONFIG", Names{"CL_FP_FMA"}}};
  const auto revision = [](const char* name) { return find_workload(name)->revision; };
  gpu.results = {
      {.workload = "median3",
       .revision = revision("median3"),
       .status = Status::ok,
       .value = 900,
       .metrics = {{"frame_ms", 6.5}}},
      {.workload = "vector_add", .revision = revision("vector_add") + 1, .status = Status::ok, .value = 20},
      {.workload = "fp32", .status = Status::wrong},
      {.workload = "erode3", .status = Status::skipped}};
  gpu.sustained = {.ratio = 0.8};
  return {.source = {"gpucensus"},
          .host = {.kind = HostKind::phone, .os_version = "9", .arch = "aarch64"},
          .runtimes = {{Api::opencl, RuntimeStatus::ok}, {Api::cuda, RuntimeStatus::absent}},
          .devices = {gpu}};
}

std::string verdict_on(const std::string& rule, const Report& report = phone()) {
  return std::string(name_of(evaluate(parse_rule(rule), evidence_of(runs_of(report)))));
}

void expect(const std::string& verdict, const Names& rules) {
  for (const std::string& rule : rules) {
    CAPTURE(rule);
    CHECK(verdict_on(rule) == verdict);
  }
}

// The verdict, the deciding device's name and the reason.
std::string judge(const Names& texts, const Report& report) {
  const std::vector<Rule> rules = parse_rules(texts, Scope::gpus);
  const ReportDecision decision = gpucensus::judge(rules, report);
  return std::string(name_of(decision.decision.verdict)) + " [" +
         (decision.device ? decision.device->description.name : "") + "] " + decision.reason;
}

}  // namespace

TEST_CASE("rules that the evidence meets say yes") {
  expect("yes", {"api=opencl",
                 "api == OpenCL",
                 "version>=1.2",
                 "version=1.2.0",
                 "version<1.10",
                 "host.arch=aarch64",
                 "host.arch=arm64",
                 "host.os_version<10",
                 "memory_bytes>=2e9",
                 "ext:cl_khr_fp16",
                 "!ext:cl_khr_fp64",
                 "name~g610",
                 "name!=\"a|b\"",
                 "CL_DEVICE_LOCAL_MEM_SIZE>=32768",
                 "CL_DEVICE_LOCAL_MEM_SIZE=0x8000",
                 "CL_DEVICE_IMAGE_SUPPORT=CL_TRUE",
                 "CL_DEVICE_OPENCL_C_VERSION>=1.2",
                 "CL_DEVICE_MAX_WORK_ITEM_SIZES>=64",
                 "CL_DEVICE_SINGLE_FP_CONFIG=CL_FP_FMA",
                 "CL_DEVICE_OPENCL_C_FEATURES=__opencl_c_int64",
                 "median3=ok",
                 "median3>=900",
                 "median3.frame_ms<=8",
                 "fp32!=ok",
                 "vector_add=ok",
                 "erode3=skipped",
                 "sustained_ratio>=0.7",
                 "app_loadable=true",
                 "api=cuda|ext:cl_khr_fp16",
                 "submitters>=3 | median3=ok"});
}

TEST_CASE("rules that the evidence contradicts say no") {
  expect("no",
         {"api=cuda", "version>1.2", "version>=2", "memory_bytes>4e9", "ext:cl_khr_fp64", "!ext:cl_khr_fp16",
          "name=Mali", "ext:cl_vendor_brand_new", "ext:\"cl_khr_fp8\"", "CL_DEVICE_MAX_WORK_ITEM_SIZES>=65",
          "CL_DEVICE_SINGLE_FP_CONFIG~CL_FP_DENORM", "CU_DEVICE_ATTRIBUTE_WARP_SIZE=32", "fp32=ok", "fp32>=1",
          "fp32<=1", "median3.frame_ms<6.5", "host.kind=board", "api=cuda|ext:cl_khr_fp64"});
}

TEST_CASE("without evidence a rule is unknown, and so is its negation") {
  for (const std::string rule : {"clock_mhz>=1", "host.soc=x", "host.model!=x", "submitters>=3",
                                 "CL_DEVICE_MAX_SAMPLERS>=1", "CL_DEVICE_MAX_WORK_GROUP_SIZE>=1", "erode3=ok",
                                 "erode3!=wrong", "erode3>=1", "vector_add>=1", "median3.kernel_ms<=8"}) {
    expect("unknown", {rule, "!" + rule, rule + "|api=cuda"});
  }
  Report imported = phone();
  imported.devices[0].extensions.reset();
  CHECK(verdict_on("!ext:cl_khr_fp64", imported) == "unknown");
  imported.devices[0].api = Api::cuda;
  CHECK(verdict_on("ext:cl_khr_fp64", imported) == "no");
}

TEST_CASE("a slip is an error that suggests the right spelling") {
  const std::pair<std::string, std::string> cases[]{
      {"verison>=1.2", "'version'"},
      {"memory>=1", "'memory_bytes'"},
      {"arch=x86_64", "'host.arch'"},
      {"host.ach=x", "'host.arch'"},
      {"medain3=ok", "'median3'"},
      {"medain3.frame_ms<8", "'median3'"},
      {"median3.fram_ms<8", "'frame_ms'"},
      {"median3=okk", "'ok'"},
      {"api=opengl", "'opencl'"},
      {"CL_DEVICE_LOCAL_MEMORY_SIZE>=1", "'CL_DEVICE_LOCAL_MEM_SIZE'"},
      {"local_mem_size>=1", "'CL_DEVICE_LOCAL_MEM_SIZE'"},
      {"CL_DEVICE_SINGLE_FP_CONFIG=CL_FP_FAM", "'CL_FP_FMA'"},
      {"ext:cl_khr_fp61", "'cl_khr_fp16'"},
      {"ext:fp16", "'cl_khr_fp16'"},
      {"cl_khr_fp16", "'ext:cl_khr_fp16'"},
      {"memory_bytes>=2GB", "not a number"},
      {"fp32>=nan", "not a number"},
      {"fp32>=1e999", "not a number"},
      {"version>=1,2", "not a version"},
      {"version=>1.2", "unknown operator"},
      {"version", "quote the rule"},
      {"api>opencl", "only = and !="},
      {"name>a", "apply to text"},
      {"", "name is missing"},
      {"api=cuda|", "name is missing"},
      {"name=\"a|api=cuda", "quote"},
      {"ext:cl_khr_fp16=true", "nothing after"},
      {"name=a\x1B", "control character"},
      {"name=" + std::string(kMaxRuleLength, 'x'), "longer than"}};
  for (const auto& [rule, cause] : cases) {
    CHECK_THROWS_WITH_AS(parse_rule(rule), doctest::Contains(cause.c_str()), InvalidRule);
  }
  CHECK_THROWS_AS(parse_rules(Names(kMaxRules + 1, "api=cuda"), Scope::gpus), InvalidRule);
}

TEST_CASE("a verdict names the device and the rule that decided it") {
  CHECK(judge({"median3=ok"}, phone()) == "yes [Mali-G610] meets every rule");
  CHECK(judge({"clock_mhz>1", "median3>=1000"}, phone()) ==
        "no [Mali-G610] median3>=1000: median3 is 900 Mpx/s");
  CHECK(judge({"median3=ok", "erode3=ok"}, phone()) == "unknown [Mali-G610] erode3=ok: erode3 is skipped");
  CHECK(judge({"api=cuda|ext:cl_khr_fp64"}, phone()) ==
        "no [Mali-G610] api=cuda|ext:cl_khr_fp64: api is opencl, and cl_khr_fp64 is not listed");
}

TEST_CASE("one device must meet all the rules, and it must be a GPU unless a rule names the type") {
  Report report = phone();
  report.devices.insert(
      report.devices.begin(),
      Device{.name = "CPU", .type = DeviceType::cpu, .version = "3.0", .extensions = Names{}});
  CHECK(judge({"version>=3"}, report).starts_with("no [Mali-G610] version>=3"));
  CHECK(judge({"version>=3", "type=cpu|type=gpu"}, report).starts_with("yes [CPU]"));
  CHECK(judge({"version>=3", "type=cpu|type=gpu", "ext:cl_khr_fp16"}, report).starts_with("no"));
  CHECK(parse_rules(Names{"version>=3"}, Scope::any_device).size() == 1);
}

TEST_CASE("a runtime that was not probed, or could not load, is no evidence against the machine") {
  Report report = phone();
  CHECK(judge({"api=cuda"}, report).starts_with("no"));
  report.runtimes[1].status = RuntimeStatus::not_probed;
  CHECK(judge({"api=cuda"}, report) == "unknown [] cuda was not probed");
  CHECK(judge({"api=cuda", "host.kind=board"}, report).starts_with("no"));
  CHECK(judge({"memory_bytes>=9e9"}, report).starts_with("no"));

  report.devices.clear();
  report.runtimes[0].status = RuntimeStatus::absent;
  CHECK(judge({"ext:cl_khr_fp16"}, report) == "no [] no device was found");
  CHECK(judge({"median3=ok"}, report) == "no [] no device was found");
  CHECK(judge({"api=cuda"}, report) == "unknown [] cuda was not probed");
  report.runtimes[0].status = RuntimeStatus::unusable;
  CHECK(judge({"ext:cl_khr_fp16"}, report).starts_with("unknown"));
}

TEST_CASE("a figure in another unit is no evidence, and of two results a failure counts") {
  Report report = phone();
  std::vector<Result>& results = report.devices[0].results;
  CHECK(judge({"median3.kernel_ms<=8"}, report).ends_with("median3.kernel_ms was not measured"));
  results[0].unit = "px/s";
  CHECK(verdict_on("median3>=1", report) == "unknown");
  CHECK(judge({"median3>=1"}, report).ends_with(" in Mpx/s"));
  results.push_back({.workload = "median3", .status = Status::wrong});
  CHECK(verdict_on("median3=ok", report) == "no");
}

TEST_CASE("the order of rules does not matter, and losing evidence never turns yes into no or no into yes") {
  const Names pool{"version>=1.2",
                   "version>=2",
                   "!ext:cl_khr_fp64",
                   "ext:cl_khr_fp64|median3=ok",
                   "fp32>=1",
                   "!fp32>=1",
                   "CL_DEVICE_LOCAL_MEM_SIZE>=1",
                   "memory_bytes<1|!median3.frame_ms>8",
                   "clock_mhz>1",
                   "host.arch!=x86_64"};
  std::mt19937 random(7);
  const Report full = phone();
  for (int round = 0; round < 300; ++round) {
    Names texts;
    std::ranges::sample(pool, std::back_inserter(texts), 1 + random() % 3, random);
    std::vector<Rule> rules = parse_rules(texts, Scope::gpus);
    const Verdict verdict = gpucensus::judge(rules, full).decision.verdict;
    std::ranges::shuffle(rules, random);
    CHECK(gpucensus::judge(rules, full).decision.verdict == verdict);

    Report partial = full;
    Device& device = partial.devices[0];
    if (random() % 2) device.results.clear();
    if (random() % 2) device.properties.clear();
    if (random() % 2) device.extensions.reset();
    if (random() % 2) device.version.clear();
    const Verdict weaker = gpucensus::judge(rules, partial).decision.verdict;
    CHECK((weaker == verdict || weaker == Verdict::unknown));
  }
}

TEST_CASE("a profile is a name and rules, and a bad one says why") {
  const Profile profile =
      parse_profile("\xEF\xBB\xBF{\"name\": \"Mine\",\r\n\"require\": [\"api=cuda\"]}\r\n");
  CHECK(profile.name == "Mine");
  CHECK(profile.require == Names{"api=cuda"});
  const std::pair<const char*, const char*> cases[]{
      {R"({"requires": ["api=cuda"]})", "unknown key 'requires'"},
      {R"({"require": []})", "no list of rules"},
      {R"({"require": [1]})", "must be text"},
      {R"({"require": ["apl=cuda"]})", "'api'"},
      {R"({"require": ["api=cuda")", "cut off"},
      {"{\n,}", "line 2"},
      {"[]", "looks like"}};
  for (const auto& [json, cause] : cases)
    CHECK_THROWS_WITH_AS(parse_profile(json), doctest::Contains(cause), InvalidRule);
}

TEST_CASE("the fp16 profile goes by the checked kernel, whatever the driver advertises") {
  const Names& rules = shipped_profile("fp16-inference").require;
  Report report = phone();
  Device& gpu = report.devices[0];
  gpu.results = {{.workload = "vector_add",
                  .revision = find_workload("vector_add")->revision,
                  .status = Status::ok,
                  .value = 20}};
  CHECK(judge(rules, report).starts_with("unknown"));
  gpu.results.push_back(
      {.workload = "fp16", .revision = find_workload("fp16")->revision, .status = Status::wrong});
  CHECK(judge(rules, report).starts_with("no"));
  gpu.results.back().status = Status::ok;
  gpu.results.back().value = 900;
  gpu.extensions.emplace();
  CHECK(judge(rules, report).starts_with("yes"));
}

TEST_CASE("the shipped profiles parse and are found by id") {
  CHECK(shipped_profiles().size() == 7);
  for (const Profile& profile : shipped_profiles()) CHECK_NOTHROW(parse_rules(profile.require, Scope::gpus));
  CHECK(judge(shipped_profile("cuda-7.5").require, phone()) == "no [Mali-G610] api=cuda: api is opencl");
  CHECK_THROWS_WITH_AS(shipped_profile("cuda"), doctest::Contains("realtime-1080p"), InvalidRule);
}

TEST_CASE(
    "rules can ask for the release and the vendor that the list shows, and still for the driver's own "
    "words") {
  Report report = phone();
  Device& gpu = report.devices[0];
  gpu.driver = "3.0";
  gpu.properties["CL_DEVICE_VERSION"] = std::string("OpenCL 3.0 v1.r38p1-01eac0.c1a71ccc");
  for (const char* rule : {"driver>=r38", "driver>r37p9", "driver<r40", "driver=r38p1", "driver=r38p1-01eac0",
                           "driver~r38", "driver>=3.0", "driver=3.0", "vendor=Arm"})
    CHECK_MESSAGE(verdict_on(rule, report) == "yes", rule);
  for (const char* rule : {"driver>=r39", "driver>=r100", "driver!=r38p1", "driver>=38"})
    CHECK_MESSAGE(verdict_on(rule, report) == "no", rule);
  CHECK(verdict_on("driver>=E031.37", report) == "unknown");

  gpu = {.name = "NVIDIA T4", .vendor = "NVIDIA Corporation", .driver = "535.54"};
  for (const char* rule : {"vendor=NVIDIA", "vendor=NVIDIA Corporation", "vendor!=AMD"})
    CHECK_MESSAGE(verdict_on(rule, report) == "yes", rule);
  CHECK(verdict_on("vendor!=NVIDIA", report) == "no");
  CHECK(verdict_on("driver>=r38", report) == "unknown");
}

TEST_CASE("every property in a report can be named in a rule") {
  for (const char* name : {"pocl", "cuda"}) {
    std::ifstream file(std::string(GPUCENSUS_SOURCE_DIR "/tests/server/fixtures/format-1/") + name + ".json");
    const Report real = read_json(std::string(std::istreambuf_iterator<char>(file), {}));
    for (const auto& property : real.devices[0].properties)
      CHECK_MESSAGE(find_property(property.first), property.first);
  }
  Report report = phone();
  report.devices[0].properties = {{"CL_MEM_OBJECT_IMAGE2D_READ_FORMATS", Names{"CL_RGBA CL_HALF_FLOAT"}},
                                  {"CL_DEVICE_NEW_SIZE", std::int64_t{64}},
                                  {"CL_DEVICE_NEW_FLAG", true},
                                  {"CL_DEVICE_NEW_NAME", std::string("x")}};
  for (const char* rule :
       {"CL_MEM_OBJECT_IMAGE2D_READ_FORMATS=CL_RGBA CL_HALF_FLOAT", R"("CL_DEVICE_NEW_SIZE">=64)",
        R"("CL_DEVICE_NEW_FLAG"=true)", R"("CL_DEVICE_NEW_NAME"=x)"})
    CHECK_MESSAGE(verdict_on(rule, report) == "yes", rule);
  CHECK(verdict_on("CL_MEM_OBJECT_IMAGE2D_READ_FORMATS=CL_R CL_HALF_FLOAT", report) == "no");
}

TEST_CASE("a bound on a check is a mistake") {
  CHECK_THROWS_WITH_AS(parse_rule("stability>=1"), doctest::Contains("stability=ok"), InvalidRule);
  CHECK_NOTHROW(parse_rule("stability.build_ms<=500"));
}

TEST_CASE("an import that lists no device is no evidence") {
  const Report imported{.source = {"clinfo"}, .runtimes = {{Api::opencl, RuntimeStatus::absent}}};
  CHECK(judge({"api=opencl"}, imported).starts_with("unknown"));
}

TEST_CASE("a CUDA version says nothing of a driver's release, nor the other way round") {
  const auto with_driver = [](const char* driver) {
    return Report{.devices = {{.api = Api::cuda, .driver = driver}}};
  };
  CHECK(verdict_on("driver>=535", with_driver("12.2")) == "unknown");
  CHECK(verdict_on("driver>=12", with_driver("470.82")) == "unknown");
  CHECK(verdict_on("driver>=535", with_driver("470.82")) == "no");
  CHECK(verdict_on("driver>=12", with_driver("12.2")) == "yes");
}
